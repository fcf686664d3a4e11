import SprocketKinds

extension PreparedApp {
  /// The devices that `--real` names.
  /// - Throws: If one is not there, or cannot be real in a simulation.
  func uses(keptReal names: [String]) throws -> [HardwarePlan.Use] {
    let all: [HardwarePlan.Use] = uses
    // A simulation's time can be paused or hurried, and the edges and guards of a real pin must keep real time.
    let able: [HardwarePlan.Use] = all.filter { !type(of: $0.device).hasLevel }
    for name in names where !able.contains(where: { $0.claim.name.isSameName(as: name) }) {
      let isPin: Bool = all.contains { $0.claim.name.isSameName(as: name) }
      let cause: String =
        isPin ? "is a pin, whose guards need real time" : "is no device of the app's in the wiring file"
      let fix: String = able.isEmpty ? "leave it out" : "give \(able.map(\.claim.name.quoted).alternatives)"
      throw Fault(.usage, "--real: \(name.printable.quoted) \(cause); \(fix)")
    }
    let real: [HardwarePlan.Use] = able.filter { use in names.contains { $0.isSameName(as: use.claim.name) } }
    let claims: Set<Claim> = Set(real.map(\.claim))
    for wire in program.wires where !claims.isDisjoint(with: wire.claims) {
      guard let other = wire.claims.first(where: { !claims.contains($0) }) else { continue }
      throw Fault(.usage, "--real: the driver \(wire.name) also uses \(other.name.quoted); keep both real, or neither")
    }
    return real
  }
}
