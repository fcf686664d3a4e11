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
}

extension Driver {
  /// A driver that only renders needs a model, and one that only emits needs an event.
  public var wireNeeds: WireNeeds {
    switch (Model.self == Never.self, Event.self == Never.self) {
    case (false, true): .model
    case (true, false): .event
    default: []
    }
  }

  /// What a wire lacks. One that has neither a model nor an event is of no use to a driver that takes both.
  func lacks(isRendered: Bool, isHeard: Bool) -> WireNeeds {
    let needs = wireNeeds
    if needs.isEmpty, !isRendered, !isHeard, Model.self != Never.self, Event.self != Never.self {
      return [.model, .event]
    }
    return needs.subtracting(isRendered ? .model : []).subtracting(isHeard ? .event : [])
  }
}
