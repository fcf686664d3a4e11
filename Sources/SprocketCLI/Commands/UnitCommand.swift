import Sprocket
import SprocketKinds

extension Command {
  static let unit: Command = Command(
    name: "unit", operands: ["NAME"], summary: "fit a systemd unit and udev rules to a wiring file",
    details: """
      It prints the unit, which runs /usr/bin/NAME with /etc/NAME/wiring.toml. 'sprocket package' does all this for you.
      With --output /etc, the unit, the rules and the groups go where systemd and udev look for them.
      """,
    flags: [.board, .app, Flag("--output", value: "FOLDER", help: "write all three files under FOLDER")]
      + ServiceFiles.flags
  ) { arguments in
    let path = arguments.wiringPathOrUsual
    let needs =
      try arguments.appDescription(wiring: path)?.needs
      ?? WiringFile(reading: path, on: .none).checked().needs
    let service = try ServiceFiles(name: arguments.operands[0], needs: needs, arguments)
    guard let folder = arguments["--output"] else {
      say(String(service.unit.dropLast()))
      return 0
    }
    for (path, text) in service.files {
      try writeFile(text, to: "\(folder)/\(path)")
      say("Wrote \("\(folder)/\(path)".printable)")
    }
    return 0
  }
}
