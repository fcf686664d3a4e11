import SprocketKinds

/// Finds guards that cannot do what they say. A guard that does nothing is worse than none, so these are errors.
struct GuardCheck {
  private static let keys: [String] = ["interlock", "dead-time", "max-on", "min-off", "requires", "off-when"]

  private let section: WiringSection<PinSpec>
  private let pins: [String: PinSpec]

  init(_ section: WiringSection<PinSpec>) {
    self.section = section
    pins = Dictionary(section.devices.map { ($0.device.name.lowercased(), $0.device) }) { first, _ in first }
  }

  func checkFile() {
    let partnered = Set(pins.values.flatMap(\.interlock).map { $0.lowercased() })
    let ranks = section.devices.map(\.device).ranks
    for (pin, table) in section.devices {
      checkNames(of: pin, table)
      let isInterlocked = !pin.interlock.isEmpty || partnered.contains(pin.name.lowercased())
      if pin.deadTime > .zero, !isInterlocked {
        table.error("\(pin.name.quoted) has a dead time but no interlock", fix: "add interlock = \"NAME\"")
      }
      if isInterlocked || pin.hasGuard, pin.safe != .off {
        table.error(
          "\(pin.name.quoted) has a guard, which nothing enforces once the app has stopped",
          fix: "make it safe = \"off\"")
      }
      guard !pin.requires.isEmpty, !pin.requires.contains(where: pin.name.isSameName), let value = table["requires"]
      else { continue }
      var steps = 2000
      if ranks[pin.name.lowercased()] == nil {
        value.error(
          "what \(pin.name.quoted) requires goes round in a cycle, or on for more than \([PinSpec].longestChain) pins",
          fix: "remove one 'requires' of the chain")
      } else if !canBeOn([pin], steps: &steps) {
        value.error(
          "\(pin.name.quoted) can never be on: an 'interlock' or an 'off-when' forbids what it requires",
          fix: "remove one of those guards")
      }
    }
  }

  func check(_ pin: PinSpec, _ table: WiringTable, usedAs claim: Claim, among roles: [String: Claim]) {
    for value in Self.keys.compactMap({ table[$0] }) where claim.isInput {
      value.error(
        "\(value.key.quoted) guards outputs, but the app uses \(pin.name.quoted) as an input", fix: "remove it",
        atKey: true)
    }
    for (name, value) in names("interlock", in: table) where roles[name.lowercased()]?.isInput == true {
      value.error("an interlock is between outputs, but \(name.quoted) is an input", fix: "remove it")
    }
    for (name, value) in names("off-when", in: table) where roles[name.lowercased()]?.isInput == false {
      value.error("'off-when' takes inputs, but \(name.quoted) is an output", fix: "use 'interlock' between outputs")
    }
    // A required pin that the app never uses cannot simply be read as an input, because it might be a relay's output.
    for (name, value) in names("requires", in: table)
    where !section.isTrial && roles[name.lowercased()] == nil && pins[name.lowercased()] != nil {
      value.error(
        "\(pin.name.quoted) requires \(name.quoted), which the app never uses",
        fix: "wire it as an output or an input, or remove it here")
    }
  }

  private func names(_ key: String, in table: WiringTable) -> [(name: String, value: WiringValue)] {
    table[key]?.elements.compactMap { value in value.isText ? value.scalarText.map { ($0, value) } : nil } ?? []
  }

  private func checkNames(of pin: PinSpec, _ table: WiringTable) {
    for (key, verb) in [("interlock", "is interlocked with"), ("requires", "requires"), ("off-when", "is off with")] {
      for (name, value) in names(key, in: table) where pins[name.lowercased()] == nil || name.isSameName(as: pin.name) {
        let others = section.devices.lazy.map(\.device.name).filter { $0 != pin.name }
        value.error(
          "\(pin.name.quoted) \(verb) \(name.quoted), which is not another pin in this file",
          fix: name.nearest(in: others).map { "did you mean \($0.quoted)?" } ?? "name another [pins.NAME] table")
      }
    }
  }

  /// Whether the chain's last pin can ever be on. It can if following `requires` leads to a pin that requires nothing,
  /// through pins that may all be on together.
  /// - Parameter steps: When they run out the answer is yes, since the number of chains can be vast.
  private func canBeOn(_ chain: [PinSpec], steps: inout Int) -> Bool {
    guard let last = chain.last, !last.requires.isEmpty else { return true }
    return last.requires.contains { name in
      steps -= 1
      guard steps > 0, let next = pins[name.lowercased()] else { return true }
      return !chain.contains { $0.excludes(next) || next.excludes($0) } && canBeOn(chain + [next], steps: &steps)
    }
  }
}

extension PinSpec {
  /// Whether its own table limits when it may be on.
  var hasGuard: Bool { !interlock.isEmpty || maxOn != nil || minOff > .zero || !requires.isEmpty || !offWhen.isEmpty }

  fileprivate func excludes(_ other: PinSpec) -> Bool { (interlock + offWhen).contains(where: other.name.isSameName) }
}
