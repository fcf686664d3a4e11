import SprocketKinds

/// One `[pins.NAME]` table.
package struct PinSpec: Equatable, Sendable {
  // The raw values are what a wiring file says.
  package enum Drive: String, Sendable {
    case pushPull = "push-pull"
    case openDrain = "open-drain"
    case openSource = "open-source"
  }

  package enum SafeLevel: Sendable { case off, on, hold }

  package var name: String
  /// Nil for a pin that is connected to nothing.
  package var line: LineAddress?
  package var isActiveLow: Bool = false
  /// Nil leaves the bias as it is.
  package var bias: Bias?
  package var drive: Drive = .pushPull
  package var debounce: Duration = .zero
  /// How long an input must have been off before it counts as off.
  package var stretch: Duration = .zero
  /// How often an input is read, if its chip has no interrupt.
  package var poll: Duration?
  package var queueDepth: Int = 256
  package var safe: SafeLevel = .off
  /// The outputs that are never on at the same time as this one. It holds in both directions.
  package var interlock: [String] = []
  package var deadTime: Duration = .zero
  package var maxOn: Duration?
  package var minOff: Duration = .zero
  /// It may be on only while one of these is.
  package var requires: [String] = []
  /// It is off while one of these inputs is on.
  package var offWhen: [String] = []

  package init(name: String, line: LineAddress? = nil) {
    self.name = name
    self.line = line
  }

  /// The longest that a change of an input can take to be reported.
  package var settlingTime: Duration { max(debounce, stretch) + (poll ?? .zero) }

  package func isInterlocked(with other: PinSpec) -> Bool {
    interlock.contains { $0.isSameName(as: other.name) } || other.interlock.contains { $0.isSameName(as: name) }
  }

  /// The pin as an error message names it.
  package var title: String { "pin '\(name)'" + (line.map { " (\($0))" } ?? "") }
}

extension [PinSpec] {
  /// The longest chain of `requires` that is allowed.
  static let longestChain: Int = 16

  /// By name in lower case, how long each pin's chain of `requires` is. A pin goes off before those of a lower rank.
  /// A pin in a cycle, or above too long a chain, has none.
  var ranks: [String: Int] {
    let names = Set(map { $0.name.lowercased() })
    var ranks: [String: Int] = [:]
    for rank in 0...Self.longestChain where ranks.count < count {
      let ready = filter { pin in
        ranks[pin.name.lowercased()] == nil
          && pin.requires.allSatisfy { ranks[$0.lowercased()] != nil || !names.contains($0.lowercased()) }
      }
      for pin in ready { ranks[pin.name.lowercased()] = rank }
    }
    return ranks
  }
}

extension HardwarePlan {
  package var pins: [PinSpec] { devices(of: PinSpec.self) }

  package func pin(named name: String) -> PinSpec? { pins.first { $0.name.isSameName(as: name) } }
}
