import SprocketDrivers

// Finding a board's devices by name, in any letter case.
extension SimulatedBoard {
  package func pin(_ name: String) throws -> Pin {
    try pinsByName[name] ?? find(name, in: pins, by: \.name, what: "pin")
  }

  package func port(_ name: String) throws -> Port {
    try portsByName[name] ?? find(name, in: ports, by: \.name, what: "port")
  }

  package func input(_ name: String) throws -> Pin {
    if let pin = pinsByName[name], pin.isInput { return pin }
    return try find(name, in: pins.filter(\.isInput), by: \.name, what: "input")
  }

  func pin(ifAny name: String) -> Pin? {
    pinsByName[name] ?? (portsByName[name] == nil ? pins.first { $0.name.isSameName(as: name) } : nil)
  }

  /// The stand-in of a device, as its own type.
  package func device<Kind: DeviceKind>(_ kind: Kind.Type, named name: String) throws -> Kind.Simulated {
    let all: [(name: String, device: any SimulatedDevice)] =
      pins.map { ($0.name, $0.level) } + ports.map { ($0.name, $0.peer) }
    let ofKind = all.compactMap { name, device in (device as? Kind.Simulated).map { (name: name, device: $0) } }
    return try find(name, in: ofKind, by: \.name, what: kind.noun).device
  }

  package func chip<Chip: SimulatedChip>(_ name: String, as type: Chip.Type) throws -> Chip {
    let found: SimulatedChip? = try port(name).part?.chip
    guard let chip = found as? Chip else {
      let what: String = found.map { "has the model \(String(reflecting: Swift.type(of: $0)))" } ?? "is not a part"
      throw Fault(.other, "'\(name.printable)' \(what), but \(String(reflecting: type)) was asked for")
    }
    return chip
  }

  /// The duty of a hardware PWM channel.
  package func duty(of name: String) throws -> Double {
    if let channel = (try? port(name))?.part?.chip as? HardwarePWM.Simulated { return hasPower ? channel.duty : 0 }
    let channels: [String] = ports.filter { $0.part?.chip is HardwarePWM.Simulated }.map(\.name)
    throw unknown(name, among: pins.filter { !$0.isInput }.map(\.name) + channels, what: "output or PWM channel")
  }

  /// The name of an input or a part, which are what a hand can hold against a world.
  func holdable(_ name: String) throws -> String {
    let names: [String] = pins.filter(\.isInput).map(\.name) + ports.filter { $0.part != nil }.map(\.name)
    return try find(name, in: names, by: { $0 }, what: "input or part")
  }

  /// - Throws: If there is none.
  package func runningWorld() throws -> RunningWorld {
    guard let world else { throw Fault(.other, "this simulation has no world; docs/testing.md shows how to add one") }
    return world
  }
}

func find<Item>(_ name: String, in items: [Item], by nameOf: (Item) -> String, what: String, owner: String = "the app")
  throws -> Item
{
  if let item = items.first(where: { nameOf($0).isSameName(as: name) }) { return item }
  throw unknown(name, among: items.map(nameOf), what: what, owner: owner)
}

private func unknown(_ name: String, among names: [String], what: String, owner: String = "the app") -> Fault {
  let known = names.isEmpty ? "it has none" : "it has \(names.map { "'\($0.printable)'" }.joined(separator: ", "))"
  return Fault(.other, "\(owner) has no \(what) called '\(name.printable)'; \(known)")
}
