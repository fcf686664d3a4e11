import SprocketKinds

/// Which pins are outputs. An app knows. A wiring file tells only through keys that suit one direction.
package struct PinDirections {
  private var outputs: [String: Bool] = [:]

  package init(of claims: [Claim]) {
    for claim in claims where claim.section == PinSpec.section { outputs[claim.name.lowercased()] = !claim.isInput }
  }

  package init(of file: WiringFile) {
    let tables = file.tables.compactMap { device, table in (device as? PinSpec).map { (pin: $0, table: table) } }
    let pins = tables.map(\.pin)
    let inputs = pins.filter { $0.bias != nil || $0.settlingTime > .zero }.map(\.name) + pins.flatMap(\.offWhen)
    let driven = tables.filter { $0.pin.hasGuard || $0.table.has(anyOf: ["safe", "drive"]) }.map(\.pin.name)
    for name in inputs { outputs[name.lowercased()] = false }
    for name in driven + pins.flatMap(\.interlock) { outputs[name.lowercased()] = true }
  }

  /// Nil if that is not known.
  package func isOutput(_ pin: PinSpec) -> Bool? { outputs[pin.name.lowercased()] }
}
