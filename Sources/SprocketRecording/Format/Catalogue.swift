import SprocketCore
import SprocketKinds

/// The names of an app's wires, devices and controls, and how much of each a recording may hold.
struct Catalogue: Sendable, Codable {
  struct Item: Codable {
    let name: String
    /// False for `.unrecorded()`.
    let isRecorded: Bool
    /// False for `.redacted()` too.
    let isDisclosed: Bool
    /// A recording calls a device with a level a pin, and any other a port.
    let hasLevel: Bool
    let isInput: Bool

    init(name: String, disclosure: Disclosure, hasLevel: Bool = false, isInput: Bool = false) {
      (self.name, self.hasLevel, self.isInput) = (name, hasLevel, isInput)
      (isRecorded, isDisclosed) = (disclosure != .nothing, disclosure == .full)
    }

    var isShown: Bool { hasLevel ? isDisclosed : isRecorded }
  }

  let wires: [Item]
  /// In the order of their probes.
  let devices: [Item]
  /// In the order of their specs. Nil for one that has no value, or whose value is kept out of recordings.
  let controls: [Header.Control?]

  init(_ program: Program, _ probes: [DeviceProbe]) {
    var uses: [String: Int] = [:]
    wires = program.wires.map { wire in
      // A wire is known by its first device, or else by its feedback's name or its driver's type.
      let name = wire.claims.first?.name ?? wire.prefix + wire.name.prefix { $0 != "<" }
      uses[name, default: 0] += 1
      return Item(name: uses[name] == 1 ? name : "\(name)#\(uses[name, default: 0])", disclosure: wire.disclosure)
    }
    let disclosures = Dictionary(
      program.wires.flatMap { wire in wire.claims.map { ($0, wire.disclosure) } }, uniquingKeysWith: min)
    devices = probes.map {
      Item(
        name: $0.claim.name, disclosure: disclosures[$0.claim] ?? .full, hasLevel: $0.hasLevel,
        isInput: $0.claim.isInput)
    }
    controls = program.controls.map { spec in
      guard spec.disclosure == .full, let content = spec.content else { return nil }
      let unit = spec.unit.flatMap { $0.symbol.isEmpty ? nil : $0.symbol }
      return Header.Control(name: spec.name, content: content.description, unit: unit)
    }
  }
}
