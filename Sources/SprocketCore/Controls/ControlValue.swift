/// What a control shows. It will never gain a case.
@frozen public enum ControlValue: Hashable, Sendable, CustomStringConvertible {
  /// There is no reading, or it is not a finite number. A button never has a value.
  case unknown
  /// A finite number, in the control's unit.
  case number(Double)
  /// On or off.
  case flag(Bool)
  /// Text, the name of a choice, or a time of day.
  case text(String)

  /// The value as `sprocket get` prints it and `sprocket set` takes it, such as `21.5`, `on` or `eco`.
  public var description: String {
    switch self {
    case .unknown: "unknown"
    case .number(let number): Int64(exactly: number).map { String($0) } ?? number.description
    case .flag(let isOn): isOn ? "on" : "off"
    case .text(let text): text
    }
  }

  /// The number, if it is one.
  public var number: Double? { if case .number(let number) = self { number } else { nil } }
}

// These let a test write `bench.control("set-point") == 18.5`.
extension ControlValue: ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral, ExpressibleByBooleanLiteral,
  ExpressibleByStringLiteral
{
  public init(integerLiteral number: Int64) { self = .number(Double(number)) }
  public init(floatLiteral number: Double) { self = number.controlValue }
  public init(booleanLiteral isOn: Bool) { self = .flag(isOn) }
  public init(stringLiteral text: String) { self = .text(text) }
}

/// A type that ``Control/reading(_:_:unit:)`` can show: a number, a `Bool`, a `String`, or an optional of one.
public protocol ControlReading: Equatable {
  /// What sort of value it gives.
  static var controlContent: ControlSpec.Content { get }
  /// The value to show.
  var controlValue: ControlValue { get }
}

extension ControlReading where Self: BinaryInteger {
  public static var controlContent: ControlSpec.Content { .number }
  public var controlValue: ControlValue { .number(Double(self)) }
}

extension Int: ControlReading {}
extension Int8: ControlReading {}
extension Int16: ControlReading {}
extension Int32: ControlReading {}
extension Int64: ControlReading {}
extension UInt: ControlReading {}
extension UInt8: ControlReading {}
extension UInt16: ControlReading {}
extension UInt32: ControlReading {}
extension UInt64: ControlReading {}

extension Double: ControlReading {
  public static var controlContent: ControlSpec.Content { .number }
  public var controlValue: ControlValue { isFinite ? .number(self) : .unknown }
}

extension Float: ControlReading {
  public static var controlContent: ControlSpec.Content { .number }
  /// Converts through decimal text. A direct conversion would show 21.3 as 21.299999237060547.
  public var controlValue: ControlValue { Double(description).controlValue }
}

extension Bool: ControlReading {
  public static var controlContent: ControlSpec.Content { .flag }
  public var controlValue: ControlValue { .flag(self) }
}

extension String: ControlReading {
  public static var controlContent: ControlSpec.Content { .text }
  public var controlValue: ControlValue { .text(self) }
}

extension Optional: ControlReading where Wrapped: ControlReading {
  public static var controlContent: ControlSpec.Content { Wrapped.controlContent }
  public var controlValue: ControlValue { self?.controlValue ?? .unknown }
}
