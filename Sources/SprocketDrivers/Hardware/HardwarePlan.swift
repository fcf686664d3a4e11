import SprocketCore

/// What a wiring file says about pins and ports, once it has been checked.
package struct HardwarePlan: Equatable, Sendable {
  package var pins: [PinSpec] = []
  package var ports: [PortSpec] = []

  package init(pins: [PinSpec] = [], ports: [PortSpec] = []) {
    self.pins = pins
    self.ports = ports
  }

  /// A plan for a run with no wiring file: every pin virtual, and every port under its own name.
  package init(standingInFor claims: [Claim]) {
    for claim in claims {
      if claim.kind == .port {
        ports.append(PortSpec(name: claim.name, device: .path(claim.name)))
      } else {
        pins.append(PinSpec(name: claim.name))
      }
    }
  }

  package func pin(named name: String) -> PinSpec? { pins.first { $0.name.isSameName(as: name) } }
  package func port(named name: String) -> PortSpec? { ports.first { $0.name.isSameName(as: name) } }
}

extension String {
  /// Names of pins and ports are the same in any letter case.
  package func isSameName(as other: String) -> Bool { lowercased() == other.lowercased() }
}
