import Sprocket
import SprocketKinds
import SprocketMQTT

/// The kinds that the tool can check without asking an app.
let knownKinds: [any DeviceKind.Type] = builtInKinds + [MQTTBroker.self]

extension WiringFile {
  /// Every command reads a user's file through this, so that they all agree on what is a mistake.
  /// - Parameter skipsOtherKinds: Whether to pass over the sections of kinds that only an app knows.
  init(forTool source: SourceFile, on machine: Machine, skipsOtherKinds: Bool) {
    let hint = "for a kind that an app brings, give the tool --app PROGRAM"
    self.init(source, kinds: knownKinds, on: machine, otherKinds: skipsOtherKinds ? .skip : .refuse(hint: hint))
  }

  init(reading path: String, on machine: Machine, skipsOtherKinds: Bool = false) throws {
    let source = try SourceFile(reading: path, faultKind: .configuration)
    self.init(forTool: source, on: machine, skipsOtherKinds: skipsOtherKinds)
  }

  /// The file, if it has no errors.
  func checked() throws -> WiringFile {
    guard !report.hasErrors else { throw Fault(.configuration, report.text) }
    return self
  }

  /// The pin that a user names on the command line.
  func pin(named name: String) throws -> PinSpec {
    if let pin = plan.pin(named: name) { return pin }
    let names = plan.pins.map(\.name).joined(separator: ", ")
    throw Fault(.usage, "\(report.file.path.printable) has no pin \(name.printable.quoted); it has [\(names)]")
  }
}

extension Flag {
  /// It has the name that it has in every app.
  static let board: Flag = Flag("--board", value: "FILE", help: "the wiring file (or set SPROCKET_BOARD)")
  static let app: Flag = Flag(
    "--app", value: "PROGRAM", help: "ask this build of the app about kinds of device that it brings")
}

extension Arguments {
  var wiringPath: String? { self["--board"] ?? ThisProcess.environment("SPROCKET_BOARD") }
  /// `sprocket new` calls its wiring file this.
  var wiringPathOrUsual: String { wiringPath ?? "wiring.toml" }
  var wantsJSON: Bool { self["--json"] != nil }

  func duration(_ flag: String) throws -> Duration? {
    try self[flag].map {
      guard let duration = Duration(written: $0) else { throw Fault(.usage, "\(flag) takes a duration such as 2s") }
      return duration
    }
  }

  /// The wiring file, for a command that tries some of its devices before there is an app.
  func wiringForTrial() throws -> WiringFile {
    guard let path = wiringPath else { throw Fault(.usage, "give the wiring file with --board FILE") }
    var file = try WiringFile(reading: path, on: .this(isLive: true), skipsOtherKinds: true).checked()
    file.isTrial = true
    return file
  }
}
