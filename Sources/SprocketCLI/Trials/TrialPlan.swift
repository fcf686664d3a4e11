import Sprocket
import SprocketKinds

/// What `sprocket try` does with each device of a wiring file.
struct TrialPlan {
  private static let longestPulse: Duration = .seconds(10)

  let file: WiringFile
  let pulsed: [PinSpec]
  let length: Duration
  let limit: Duration?
  /// The outputs that the guards of a pulse depend on.
  private(set) var held: [PinSpec] = []
  private(set) var inputs: [PinSpec] = []
  private(set) var sensors: [(name: String, part: KnownPart)] = []
  /// What is left out, and why.
  private(set) var omissions: [String] = []

  init(_ arguments: Arguments) throws {
    let file = try arguments.wiringForTrial()
    self.file = file
    let named = try Self.list(arguments["--pulse"]).map { try file.pin(named: $0).name }
    pulsed = file.plan.pins.filter { named.contains($0.name) }
    (length, limit) = (try arguments.duration("--length") ?? .milliseconds(500), try arguments.duration("--for"))
    guard length > .zero, length <= Self.longestPulse else {
      throw Fault(.usage, "--length takes up to 10s; 'sprocket pins set' holds an output for longer")
    }
    guard arguments["--length"] == nil || !pulsed.isEmpty else { throw Fault(.usage, "--length goes with --pulse") }
    try sortPins()
    try chooseParts(Self.list(arguments["--as"]))
  }

  /// How long after the start a pulse can begin, and not be cut short by a guard's wait.
  var lead: Duration {
    let waits = (pulsed + held).map { max($0.minOff, $0.deadTime) } + [.milliseconds(200)]
    return waits.max() ?? .zero
  }

  private static func list(_ text: String?) -> [String] { text?.split(separator: ",").map(\.trimmed) ?? [] }

  private mutating func sortPins() throws {
    let (all, finder) = (file.plan.pins, LineFinder(gpio: DeviceHost().gpio))
    let directions = PinDirections(of: file)
    if let input = pulsed.first(where: { directions.isOutput($0) == false }) {
      throw Fault(.usage, "\(input.name.quoted) has the keys of an input; if it is an output, give it safe = \"off\"")
    }
    var guarding = pulsed
    while let next = all.first(where: { pin in
      !guarding.contains(pin)
        && guarding.contains { $0.isInterlocked(with: pin) || $0.requires.contains(where: pin.name.isSameName) }
    }) {
      guarding.append(next)
    }
    for pin in all where !pulsed.contains(pin) {
      // Reading a line makes an input of it, which would let go of a load that the firmware is holding off.
      if try !(directions.isOutput(pin) ?? finder.isOutput(pin)) {
        inputs.append(pin)
      } else if guarding.contains(pin) {
        held.append(pin)
      } else {
        omissions.append("\(pin.name.quoted) is an output, and is left as it is; --pulse \(pin.name) tries it")
      }
    }
  }

  /// A part is never guessed from its address: a command for one chip may switch a load on another.
  private mutating func chooseParts(_ pairs: [String]) throws {
    var given: [String: String] = [:]
    for pair in pairs {
      let words = pair.split(separator: "=").map(\.trimmed)
      guard words.count == 2 else { throw Fault(.usage, "--as takes pairs such as air=sht3x") }
      given[words[0].lowercased()] = words[1]
    }
    for device in file.plan.devices {
      let fitting = KnownPart.readers(for: device)
      guard !fitting.isEmpty else { continue }
      let (name, names) = (given.removeValue(forKey: device.name.lowercased()), fitting.map(\.name).alternatives)
      if let part = fitting.first(where: { name == nil ? fitting.count == 1 : $0.name == name?.folded }) {
        sensors.append((device.name, part))
      } else if let name {
        throw Fault(.usage, "\(device.name.quoted) cannot be read as \(name.printable.quoted); it can be \(names)")
      } else {
        omissions.append(
          "\(device.name.quoted) is not read; if it is a sensor, give --as \(device.name)=PART, of \(names)")
      }
    }
    if let name = given.keys.min() { throw Fault(.usage, "the file has no sensor \(name.printable.quoted)") }
  }
}
