import Sprocket
import SprocketKinds

extension Command {
  static let scan: Command = Command(
    name: "scan", operands: ["[BUS]"], summary: "show which addresses answer on an I²C bus",
    details: """
      BUS is a header bus such as i2c1, or a path such as /dev/i2c-3. With a wiring file instead, it scans that file's
      buses. It asks at each address, which can upset a chip that a running app is using.
      """,
    flags: [.board, .json]
  ) { arguments in
    let chips: [I2CSpec] =
      try arguments.wiringPath.map {
        try WiringFile(reading: $0, on: .this(isLive: true), skipsOtherKinds: true).checked().plan.devices(
          of: I2CSpec.self)
      } ?? []
    var answers: [Answer] = []
    for bus in try buses(named: arguments.operands.first, or: chips) {
      let found: [Answer] = try bus.scan().map { occupant in
        let chip: I2CSpec? = chips.first { $0.bus.name == bus.name && $0.address == occupant.address }
        return Answer(
          bus: bus.name ?? "", address: occupant.address.asAddress, name: chip?.name, driver: occupant.driver,
          parts: KnownPart.all.filter { $0.addresses.contains(occupant.address) }.map(\.name))
      }
      answers += found
      guard !arguments.wantsJSON else { continue }
      if found.isEmpty { say("nothing answers on \((bus.name ?? "").printable); check power, SDA and SCL") }
      for answer in found { say(answer.line.printable) }
    }
    if arguments.wantsJSON { try say(json: answers) }
    return 0
  }
}

private struct Answer: Encodable {
  let bus: String
  let address: String
  let name: String?
  let driver: String?
  let parts: [String]

  var line: String {
    let guess: String = parts.isEmpty ? "" : "perhaps \(parts.alternatives)"
    let remark: String =
      driver.map { "held by the kernel's driver \($0.quoted)" } ?? name.map { "[i2c.\($0)]" } ?? guess
    return "\(bus)  \(address)  \(remark)".trimmed
  }
}

private func buses(named name: String?, or chips: [I2CSpec]) throws -> [I2CBus] {
  if let name {
    let board: BoardDescription? = Machine.this(isLive: true).board
    if let bus = I2CBus(named: name, on: board) { return [bus] }
    let names: [String] = board?.buses.filter { $0.kind == I2CSpec.section }.map(\.name) ?? []
    throw Fault(.usage, "there is no bus \(name.printable.quoted); give \((names + ["a path"]).alternatives)")
  }
  var seen: Set<String?> = [nil]
  let buses: [I2CBus] = chips.map(\.bus).filter { seen.insert($0.name).inserted }
  guard !buses.isEmpty else { throw Fault(.usage, "give a bus such as i2c1, or a wiring file that has a chip on one") }
  return buses
}
