import SprocketKinds

extension PinSpec: DeviceKind {
  package static var section: String { "pins" }
  package static var noun: String { "pin" }
  package static var example: String { "pin = \"virtual\"" }
  package static var alternativeKeys: [String] { ["pin", "chip", "line"] }
  package static var hasLevel: Bool { true }

  package init(standingInFor name: String) {
    self.init(name: name)
  }

  package func summary(on board: BoardDescription?) -> String {
    line.map { line in (board?.pin(at: line).map { "\($0.title), " } ?? "") + "\(line)" } ?? "virtual"
  }

  package func resources(on board: BoardDescription?) -> [Resource] {
    line.map { [Resource(line: $0)] } ?? []
  }

  /// The inputs of `off-when` are read whether or not the app wires them.
  package static func impliedClaims(of pins: [PinSpec], besides claims: [Claim]) -> [Claim] {
    let claimed = Set(claims.map { $0.name.lowercased() })
    let watched = Set(pins.filter { claimed.contains($0.name.lowercased()) }.flatMap(\.offWhen).map { $0.lowercased() })
      .subtracting(claimed)
    return pins.filter { watched.contains($0.name.lowercased()) }.map { .input($0.name) }
  }

  package mutating func simulate(_ context: SimulationContext) -> SimulatedPin {
    // A virtual pin gets a line, so that it can be pressed and watched.
    let address = line ?? LineAddress(chip: "virtual pins", offset: context.index)
    line = address
    return SimulatedPin(self, at: address, context)
  }

  /// Looks at every pin before any is claimed. Otherwise a service that cannot start would pulse the outputs it did
  /// get, at every retry.
  package static func start(_ pins: [Device<PinSpec>], _ context: DriverContext) throws -> (any SharedHardware)? {
    let finder = LineFinder(gpio: try context.host.gpio)
    let problems = pins.compactMap { finder.obstacle(to: $0.spec) }
    guard problems.isEmpty else { throw Fault(.unavailable, problems.joined(separator: "\n")) }
    // A chip that the file names by its label has been warned of already.
    for pin in pins.map(\.spec) where pin.bias != nil {
      guard let label = finder.label(of: pin), pin.line?.chip.isSameName(as: label) == false else { continue }
      if let caution = pin.biasCaution(onChip: label) { context.log.warning("\(caution); fit a resistor") }
    }
    let bank = OutputBank(pins: pins, finder: finder)
    try context.startHelper(bank)
    return bank
  }

  package static func safeTables(of pins: [PinSpec]) -> String { SafeState.tables(for: pins) }

  package static func makeSafe(_ pins: [PinSpec], on host: DeviceHost) throws { try SafeState.drive(pins, on: host) }

  package var needs: ServiceNeeds {
    var needs = ServiceNeeds()
    guard line != nil else { return needs }
    (needs.deviceClasses, needs.groups) = (["char-gpiochip"], ["gpio"])
    // Debian and Armbian leave GPIO chips to root.
    needs.udevRules["gpio"] = [#"KERNEL=="gpiochip*", GROUP="gpio", MODE="0660""#]
    return needs
  }
}
