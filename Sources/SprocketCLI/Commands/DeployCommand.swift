import Sprocket
import SprocketLinux

extension Command {
  static let deploy: Command = Command(
    name: "deploy", operands: ["USER@HOST", "[PRODUCT]"],
    summary: "build the app, install it on a board, and put the old version back if it fails",
    details: """
      Run it in the app's folder. It uses your own ssh, and sudo on the board.
      It exits 78 if the board refuses the wiring, and 1 if the new version does not stay up.
      """,
    flags: Packaging.flags + ServiceFiles.flags + [
      Flag("--package", value: "FILE", help: "install this package, and build nothing"),
      Flag("--edited-wiring", value: "keep|replace", help: "what to do if the wiring file was edited on the board"),
      Flag("--trial", value: "DURATION", help: "how long the new version must stay up (7s)"),
      Flag("--ssh-config", value: "FILE", help: "have ssh read this file in place of ~/.ssh/config"),
    ]
  ) { arguments in
    let choice = arguments["--edited-wiring"]?.folded
    guard [nil, "keep", "replace"].contains(choice) else {
      throw Fault(.usage, "--edited-wiring takes keep or replace")
    }
    // Longer than the unit's watchdog, so that a version that hangs is caught too.
    let trial = try arguments.duration("--trial") ?? .seconds(7)
    let given = try givenPackage(arguments)
    let packaging = given == nil ? try Packaging(arguments) : nil

    let remote = try Remote(arguments.operands[0], configuration: arguments["--ssh-config"])
    say("Connecting to \(remote.destination.printable)")
    let system = try RemoteSystem { remote.command($0) }
    let built = try packaging.map { packaging in
      let (target, start) = (try arguments["--target"] ?? system.target(), Instant.monotonic)
      say("Building for \(target?.printable ?? "this machine's system, which the board has too")")
      let path = try packaging.make(
        product: arguments.operands.dropFirst().first, for: BuildTarget(named: target),
        in: ".build/deploy-\(ThisProcess.id)")
      say("Built in \((Instant.monotonic - start).components.seconds) s")
      return path
    }
    defer { for path in built.map({ [$0, Paths.parent(of: $0)] }) ?? [] { Paths.remove(path) } }
    return try Deployment(
      remote: remote, system: system, wiringChoice: choice ?? "ask", trialSeconds: trial.components.seconds
    ).install(packageAt: given ?? built ?? "")
  }

  private static func givenPackage(_ arguments: Arguments) throws -> String? {
    guard let path = arguments["--package"] else { return nil }
    let building = (Packaging.flags + ServiceFiles.flags).map(\.name).filter { arguments[$0] != nil }
    if let word = (building + arguments.operands.dropFirst()).first {
      throw Fault(.usage, "--package is built already, so \(word.printable) would do nothing")
    }
    guard Paths.isFile(path) else { throw Fault(.usage, "there is no package \(path.printable)") }
    return path
  }
}
