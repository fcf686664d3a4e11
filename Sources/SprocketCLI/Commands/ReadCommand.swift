import Sprocket
import SprocketJSON
import SprocketKinds

extension Command {
  static let read: Command = Command(
    name: "read", operands: ["NAME"], summary: "read a sensor by name, before there is an app",
    details:
      "PART is \(SensorTrial.parts.map(\.name).alternatives).\nA sensor in [sensors] needs none. It exits 1 if there is no reading.",
    flags: [
      .board, Flag("--as", value: "PART", help: "the part that is there"),
      Flag("--channel", value: "N", help: "the input of a converter (0)"), .json,
    ]
  ) { try SensorTrial($0).run() }
}

/// A small app on the real loop, so that a trial behaves as the user's app will.
private struct SensorTrial {
  static let parts: [KnownPart] = KnownPart.all.filter { $0.reader != nil }

  private let arguments: Arguments
  private let file: WiringFile
  private let device: any DeviceKind

  init(_ arguments: Arguments) throws {
    self.arguments = arguments
    file = try arguments.wiringForTrial()
    let sensors: [any DeviceKind] = file.plan.devices.filter { device in
      Self.parts.contains { $0.section == type(of: device).section }
    }
    let name: String = arguments.operands[0]
    guard let device = sensors.first(where: { $0.name.isSameName(as: name) }) else {
      let path: String = file.report.file.path.printable
      let names: String = sensors.map(\.name).joined(separator: ", ")
      throw Fault(.usage, "\(path) has no sensor \(name.printable.quoted); it has [\(names)]")
    }
    self.device = device
  }

  private func part() throws -> KnownPart {
    let section: String = type(of: device).section
    if case .channel(let channel)? = (device as? SensorSpec)?.source {
      guard arguments["--as"] == nil else {
        throw Fault(.usage, "the kernel's driver reads this sensor; leave out --as")
      }
      return .kernelSensor(key: channel.quantity)
    }
    let fitting: [KnownPart] = KnownPart.readers(for: device)
    let given: String? = arguments["--as"] ?? (fitting.count == 1 ? fitting[0].name : nil)
    if let part = fitting.first(where: { $0.name == given?.folded }) { return part }
    let address: Int? = (device as? I2CSpec)?.address
    let likely: [String] = fitting.filter { part in address.map(part.addresses.contains) ?? false }.map(\.name)
    let problem: String =
      given.map { "[\(section).\(device.name)] cannot be read as \($0.printable.quoted)" } ?? "say which part it is"
    throw Fault(
      .usage, "\(problem); give --as \((given == nil && !likely.isEmpty ? likely : fitting.map(\.name)).alternatives)")
  }

  func run() throws -> Int32 {
    let part: KnownPart = try part()
    guard part.hasChannels || arguments["--channel"] == nil else {
      throw Fault(.usage, "\(part.name) has no channels; leave out --channel")
    }
    guard let channel = Int(arguments["--channel"] ?? "0") else { throw Fault(.usage, "--channel takes a number") }
    let wiring = WireGroup<TrialFrame, TrialEvent> {
      if let reader = part.reader { reader(device.name, channel) }
      Wire(Exit(), model: \.lifecycle)
    }
    let program = Program(seed: TrialFrame(), wiring: wiring) { frame, event, _ in
      guard case .reading(_, let reading?) = event else { return frame.lifecycle.exit(status: 1) }
      say(arguments.wantsJSON ? reading.description : reading.asReading.joined(separator: "\n"))
      frame.lifecycle.exit()
    }
    return try LiveRun.run(PreparedApp(program, wiring: file), Options(logLevel: .warning))
  }
}
