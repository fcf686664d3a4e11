import Sprocket
import SprocketBoards
import SprocketLinux

extension Command {
  static let new: Command = Command(
    name: "new", operands: ["NAME"], summary: "make a package with an app, a wiring file and a test",
    details: "It goes in a new folder called NAME, and depends on the Sprocket that this tool came from.",
    flags: [
      Flag("--sprocket", value: "PATH-OR-URL", help: "depend on this folder or git repository instead"),
      Flag("--branch", value: "NAME", help: "the branch of that repository (main)"),
    ]
  ) { arguments in
    let folder = arguments.operands[0]
    let template = try PackageTemplate(
      name: folder.lastPathPart, dependency: dependency(arguments))
    guard
      Paths.status(of: folder) == nil || (Paths.status(of: folder + "/.") != nil && Paths.entries(of: folder).isEmpty)
    else {
      throw Fault(.other, "\(folder.printable) is already there; choose another name")
    }
    for (path, text) in template.files { try writeFile(text, to: "\(folder)/\(path)") }
    say(
      "Made \(folder.printable). In that folder, try:\n  swift test\n  swift run \(template.name) --simulate --board wiring.toml"
    )
    return 0
  }

  private static func dependency(_ arguments: Arguments) throws -> PackageTemplate.Dependency {
    let given = arguments["--sprocket"]
    if let url = given, url.contains(":") { return .git(url: url, branch: arguments["--branch"] ?? "main") }
    guard arguments["--branch"] == nil else { throw Fault(.usage, "--branch goes with a git URL in --sprocket") }

    // `make install` puts the sources beside the tool. One that was only built still has its checkout.
    func ancestor(of path: String, _ levels: Int) -> String {
      "/" + path.split(separator: "/").dropLast(levels).joined(separator: "/")
    }
    let own = [ancestor(of: Paths.resolve("/proc/self/exe") ?? "", 2) + "/share/sprocket", ancestor(of: #filePath, 4)]
    let folders = (given.map { [$0] } ?? own).compactMap(Paths.resolve)
    guard let folder = folders.first(where: { Paths.status(of: $0 + "/Sources/SprocketCore") != nil }) else {
      let place = given.map { "in \($0.printable)" } ?? "where this tool came from"
      throw Fault(.usage, "Sprocket's sources are not \(place); give their folder or git URL with --sprocket")
    }
    return .folder(folder)
  }
}
