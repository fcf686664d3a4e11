/// What an app has declared of one control.
public struct ControlSpec: Sendable {
  /// What sort of control it is. Each member is named after the method of ``Control`` that declares it.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    private let name: ShortName

    /// A value that is only shown.
    public static var reading: Kind { Kind(name: "reading") }
    /// A flag that may be set.
    public static var `switch`: Kind { Kind(name: "switch") }
    /// A number that may be set, within a range.
    public static var number: Kind { Kind(name: "number") }
    /// One of some choices, which may be set.
    public static var choice: Kind { Kind(name: "choice") }
    /// Text that may be set.
    public static var text: Kind { Kind(name: "text") }
    /// A time of day that may be set.
    public static var time: Kind { Kind(name: "time") }
    /// Something that may be pressed.
    public static var button: Kind { Kind(name: "button") }
    /// Something that the app announces when it happens.
    public static var event: Kind { Kind(name: "event") }

    public var description: String { name.description }
  }

  /// What a control's value is, when it is known.
  public struct Content: Hashable, Sendable, CustomStringConvertible {
    private let name: ShortName

    /// A ``ControlValue/number(_:)``.
    public static var number: Content { Content(name: "number") }
    /// A ``ControlValue/flag(_:)``.
    public static var flag: Content { Content(name: "flag") }
    /// A ``ControlValue/text(_:)``.
    public static var text: Content { Content(name: "text") }

    public var description: String { name.description }
  }

  /// The most characters that a control's text may have, which is as many as Home Assistant keeps.
  public static var longestText: Int { 255 }

  /// Its name, after the prefix of any scope that it is in.
  public internal(set) var name: String
  /// What sort of control it is.
  public let kind: Kind
  /// What its value is. Nil for a button.
  public let content: Content?
  /// The unit of its number, or the meaning of its flag.
  public internal(set) var unit: ControlUnit?
  /// The values that a number may be set to.
  public internal(set) var range: ClosedRange<Double>?
  /// How far a slider or a key should move a number. A value between two steps may still be set.
  public internal(set) var step: Double?
  /// Whether a number must be whole.
  public internal(set) var isWhole: Bool = false
  /// The names of its values, for a choice, an event, or a reading of an enum. Otherwise it is empty.
  public internal(set) var choices: [String] = []
  /// The most characters that text may be set to.
  public internal(set) var maxLength: Int?
  /// How much of it a recording may hold.
  package internal(set) var disclosure: Disclosure = .full
  /// Parses a time of day, and returns it in its usual form or nil. It is a closure because `TimeOfDay` is in a module
  /// above this one.
  package var readTime: @Sendable (String) -> String? = { _ in nil }

  @usableFromInline package init(_ kind: Kind, _ name: String, holding content: Content?, unit: ControlUnit? = nil) {
    (self.kind, self.name, self.content, self.unit) = (kind, name, content, unit)
  }

  /// Whether it may be set, or for a button, pressed.
  public var isSettable: Bool { kind != .reading && kind != .event }

  /// A value with its unit, as text that is safe to print.
  package func show(_ value: ControlValue) -> String {
    guard value.number != nil, let symbol = unit?.symbol, !symbol.isEmpty else { return value.description.printable }
    return "\(value) \(symbol)"
  }
}

// MARK: - Declaring

extension ControlSpec {
  @usableFromInline init(_ kind: Kind, _ name: String, among choices: [some Any]) {
    self.init(kind, name, holding: .text)
    self.choices = choices.map { ($0 as? any RawRepresentable)?.rawValue as? String ?? "\($0)" }
  }

  @usableFromInline init(number name: String, in range: ClosedRange<Double>, step: Double?, unit: ControlUnit?) {
    self.init(.number, name, holding: .number, unit: unit)
    self.range = range
    // The largest power of ten that gives a slider at least fifty places.
    let span: Double = range.upperBound - range.lowerBound
    self.step = step ?? [1, 0.1, 0.01].first { span >= 50 * $0 } ?? 0.001
  }

  @usableFromInline init(wholeNumber name: String, in range: ClosedRange<Int>, step: Int, unit: ControlUnit?) {
    self.init(number: name, in: Double(range.lowerBound)...Double(range.upperBound), step: Double(step), unit: unit)
    isWhole = true
  }

  @usableFromInline init(text name: String, maxLength: Int) {
    self.init(.text, name, holding: .text)
    self.maxLength = maxLength
  }

  @usableFromInline func value(ofChoice index: Int?) -> ControlValue { index.map { .text(choices[$0]) } ?? .unknown }

  /// The place among the choices of a value that has been accepted.
  @usableFromInline func choice(in value: ControlValue) -> Int { choices.firstIndex(of: value.description) ?? 0 }
}
