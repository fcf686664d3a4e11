/// One `[pins.NAME]` table.
package struct PinSpec: Equatable, Sendable {
  // The raw values are what a wiring file says.
  package enum Bias: String, Sendable {
    case pullUp = "pull-up"
    case pullDown = "pull-down"
    case disabled = "none"
  }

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
  package var queueDepth: Int = 256
  package var safe: SafeLevel = .off
  /// The outputs that are never on at the same time as this one. It holds in both directions.
  package var interlock: [String] = []
  package var deadTime: Duration = .zero
  package var maxOn: Duration?

  package init(name: String, line: LineAddress? = nil) {
    self.name = name
    self.line = line
  }

  package func isInterlocked(with other: PinSpec) -> Bool {
    interlock.contains { $0.isSameName(as: other.name) } || other.interlock.contains { $0.isSameName(as: name) }
  }

  /// The pin as an error message names it.
  package var title: String { "pin '\(name)'" + (line.map { " (\($0))" } ?? "") }
}

/// A GPIO line, named in a way that no kernel renumbers.
package struct LineAddress: Hashable, Sendable, CustomStringConvertible {
  /// The chip's label or, where labels do not tell chips apart, the name of its parent device.
  package var chip: String
  package var offset: Int

  package init(chip: String, offset: Int) {
    self.chip = chip
    self.offset = offset
  }

  package var description: String { "\(chip) line \(offset)" }
}
