import Glibc
import Sprocket
import SprocketLinux

/// Copies a package to a board, and follows the board as it installs it. `systemd/package/install` is the board's side.
struct Deployment {
  private static let attempts: Int = 4

  let remote: Remote
  let system: RemoteSystem
  /// What to do with a wiring file that was edited on the board: "keep", "replace" or "ask".
  let wiringChoice: String
  /// For how long the new version must stay up.
  let trialSeconds: Int64

  /// On the board. Making it fails if something of that name is there already.
  private let folder: String = "/var/tmp/sprocket-deploy.\(UInt64.random(in: 0 ... .max).padded(to: 16, radix: 16))"

  /// Returns the exit status.
  func install(packageAt path: String) throws -> Int32 {
    let name = try checkedName(ofPackageAt: path)
    try copy(path)
    let mayAsk = !system.isRoot && isatty(STDIN_FILENO) == 1
    let sudo = system.isRoot ? [] : mayAsk ? ["sudo"] : ["sudo", "-n"]
    let words = sudo + ["sh", "\(folder)/install", "follow", name, wiringChoice, "\(trialSeconds)"]
    for attempt in 1...Self.attempts {
      let status = try remote.command(words, mayAsk: mayAsk).start().wait()
      guard status == Remote.lostConnection else {
        try? remote.command(["rm", "-rf", folder]).run()
        return status
      }
      guard attempt < Self.attempts else { break }
      say("The connection is lost. Trying again.")
      sleepThread(for: .seconds(2 * attempt))
    }
    throw Fault(
      .other,
      "the connection is lost, so what the board runs is not known here\n"
        + "an install that has begun carries on, and puts the old version back if the new one fails\n"
        + "to see how it ended: \(remote.spelling(of: "sudo cat /var/lib/sprocket-deploy/\(name)/log"))")
  }

  private func checkedName(ofPackageAt path: String) throws -> String {
    let fields = try Subprocess(["dpkg-deb", "--show", "--showformat=${Package} ${Architecture}", "--", path]).output()
      .split(separator: " ").map(String.init)
    guard fields.last == system.architecture else {
      let built = (fields.last ?? "").printable
      throw Fault(.usage, "\(path.printable) is for \(built), but the board's system is \(system.architecture)")
    }
    return try ServiceFiles.checked(name: fields[0])
  }

  private func copy(_ path: String) throws {
    let bytes = try File(reading: path).readAll(limit: 1 << 30)
    let line = "Copying \(path.lastPathPart.printable) (\((bytes.count + 999_999) / 1_000_000) MB)"
    let isTerminal = StandardStream.output.isTerminal
    StandardStream.output.write(isTerminal ? line : line + "\n")
    defer { if isTerminal { say() } }
    // A connection that is cut looks like the end of the file.
    let receive = #"cat >"$1/$2" && [ "$(wc -c <"$1/$2")" = "$3" ] || { rm -rf "$1"; exit 1; }"#
    do {
      let script = PackageResources.install
      try remote.command([
        "sh", "-c", #"mkdir -m 700 "$1" || exit; "# + receive, "-", folder, "install", "\(script.count)",
      ])
      .run(feeding: script)
      try remote.command(["sh", "-c", receive, "-", folder, "new.deb", "\(bytes.count)"]).run(feeding: bytes) {
        if isTerminal { StandardStream.output.write("\r\(line) \(100 * $0 / bytes.count)%") }
      }
    } catch {
      throw Fault(.other, "the package did not reach the board, so nothing there has changed")
    }
  }
}
