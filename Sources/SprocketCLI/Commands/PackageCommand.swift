import Sprocket

extension Command {
  static let package: Command = Command(
    name: "package", operands: ["[PRODUCT]"], summary: "build an app into a Debian package that runs it as a service",
    details: """
      Run it in the app's folder. The wiring file is wiring.toml unless you name another.
      The first use of --target makes a Debian 13 build root, which takes some minutes and 2.5 GB.
      """,
    flags: Packaging.flags + [
      Flag("--output", value: "FOLDER", help: "where to put it (here)"),
      Flag("--no-service", help: "package the program alone"),
    ] + ServiceFiles.flags
  ) { arguments in
    let path = try Packaging(arguments).make(
      product: arguments.operands.first, for: BuildTarget(named: arguments["--target"]),
      in: arguments["--output"] ?? ".")
    say("Made \(path.printable). On the board: sudo apt install ./\(path.lastPathPart)")
    return 0
  }
}
