import SprocketCore
import SprocketDrivers

/// The names of an app's wires, pins and ports, and how much of each a recording may hold.
struct Catalogue: Sendable {
  struct Item {
    let name: String
    let disclosure: Disclosure
    var isInput: Bool = false
  }

  let wires: [Item]
  /// In the order of their probes.
  let pins: [Item]
  let ports: [Item]

  init(_ program: Program, _ probes: Probes) {
    var uses: [String: Int] = [:]
    wires = program.wires.map { wire in
      // A wire is known by its first pin or port, or else by its feedback's name or its driver's type.
      let name = wire.claims.first?.name ?? wire.prefix + wire.name.prefix { $0 != "<" }
      uses[name, default: 0] += 1
      return Item(name: uses[name] == 1 ? name : "\(name)#\(uses[name, default: 0])", disclosure: wire.disclosure)
    }
    func disclosure(of name: String, isPort: Bool) -> Disclosure {
      program.wires.first { $0.claims.contains { $0.name == name && ($0.kind == .port) == isPort } }?.disclosure
        ?? .full
    }
    pins = probes.pins.map {
      Item(name: $0.name, disclosure: disclosure(of: $0.name, isPort: false), isInput: $0.isInput)
    }
    ports = probes.ports.map { Item(name: $0.name, disclosure: disclosure(of: $0.name, isPort: true)) }
  }
}
