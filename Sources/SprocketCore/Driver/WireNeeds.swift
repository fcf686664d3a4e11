/// What a wire must be given for its driver to be of any use. An app whose wire lacks it starts with a warning.
public struct WireNeeds: OptionSet, Sendable {
  public let rawValue: UInt8

  public init(rawValue: UInt8) {
    self.rawValue = rawValue
  }

  /// The driver does nothing until it is rendered.
  public static var model: WireNeeds { WireNeeds(rawValue: 1) }
  /// The driver does nothing but emit.
  public static var event: WireNeeds { WireNeeds(rawValue: 2) }
  /// The driver can do without one of the two, but not without both.
  public static var modelOrEvent: WireNeeds { WireNeeds(rawValue: 4) }
}

extension Driver {
  /// A driver that only renders needs a model, one that only emits needs an event, and one that does both needs either.
  public var wireNeeds: WireNeeds {
    switch (Model.self == Never.self, Event.self == Never.self) {
    case (false, true): .model
    case (true, false): .event
    case (false, false): .modelOrEvent
    case (true, true): []
    }
  }

  func lacks(isRendered: Bool, isHeard: Bool) -> WireNeeds {
    let needs: WireNeeds = wireNeeds
    let absent: WireNeeds = [isRendered ? [] : .model, isHeard ? [] : .event]
    return needs.contains(.modelOrEvent) && !isRendered && !isHeard ? absent : needs.intersection(absent)
  }
}
