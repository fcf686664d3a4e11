// How the types that JSON has no form for are written, in both directions.

extension Duration {
  /// Seconds, to the last attosecond: "1.5s".
  var exactText: String {
    let (seconds, attoseconds) = components
    var fraction = String(1_000_000_000_000_000_000 + attoseconds.magnitude).dropFirst()
    while fraction.last == "0" { fraction.removeLast() }
    return "\(self < .zero ? "-" : "")\(seconds.magnitude)\(fraction.isEmpty ? "" : ".")\(fraction)s"
  }

  package init?(exactText text: String) {
    let parts = text.dropLast().split(separator: ".", maxSplits: 1, omittingEmptySubsequences: false)
    let fraction = parts.dropFirst().first ?? ""
    guard text.last == "s", fraction.count <= 18, let seconds = Int64(parts[0]),
      let attoseconds = Int64("0" + fraction + String(repeating: "0", count: 18 - fraction.count))
    else { return nil }
    self.init(secondsComponent: seconds, attosecondsComponent: text.first == "-" ? -attoseconds : attoseconds)
  }
}

extension JSON {
  /// NaN and the infinities are the strings "nan", "inf" and "-inf".
  package init(floating value: some BinaryFloatingPoint & LosslessStringConvertible) {
    self = value.isFinite ? .number(value.description) : .string(value.isNaN ? "nan" : value.description)
  }

  package func floating<Value: BinaryFloatingPoint & LosslessStringConvertible>() -> Value? {
    switch self {
    case .number(let text): Value(text)
    case .string(let text) where ["nan", "inf", "-inf"].contains(text): Value(text)
    default: nil
    }
  }
}

/// The compiler encodes `.button(.pressed)` as `{"button":{"_0":…}}`. The inner object is left out wherever the
/// payload could not be taken for it.
enum LonePayload {
  static let name: String = "_0"

  /// Whether a container with these keys would take `value` for its lone payload. A dictionary never does.
  static func isImplied<Key: CodingKey>(by value: JSON, under _: Key.Type) -> Bool {
    guard Key(stringValue: name) != nil, Key(stringValue: "") == nil else { return false }
    guard let members = value.members else { return true }
    return !members.isEmpty && members.allSatisfy { Key(stringValue: $0.name) == nil }
  }

  /// Puts the inner object back, where it was left out.
  static func spellOut<Key: CodingKey>(_ value: JSON, under keys: Key.Type) -> JSON {
    isImplied(by: value, under: keys) ? .object([JSON.Member(name, value)]) : value
  }
}

/// A collection whose order differs from run to run, and is therefore sorted.
protocol Unordered {
  /// How many elements of its array belong together.
  static var stride: Int { get }
}

extension Set: Unordered {
  static var stride: Int { 1 }
}

extension Dictionary: Unordered {
  static var stride: Int { 2 }
}
