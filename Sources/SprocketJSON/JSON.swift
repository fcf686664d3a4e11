/// A JSON value. Numbers keep their text and objects their order, so reading one and writing it again changes nothing.
///
/// Foundation's coder would double the size of every app, refuses NaN, writes a `Duration` as two opaque words, and
/// orders a set differently in each run, so that two equal frames would not compare equal.
package enum JSON: Equatable, Sendable {
  case null
  case bool(Bool)
  case number(String)
  case string(String)
  case array([JSON])
  case object([Member])

  package struct Member: Equatable, Sendable {
    package let name: String
    package var value: JSON

    package init(_ name: String, _ value: JSON) {
      self.name = name
      self.value = value
    }
  }

  package init(_ integer: some BinaryInteger) {
    self = .number(String(integer))
  }

  /// Bytes as a string with one character for each, from U+0000 to U+00FF, so that text among them stays legible.
  package init(bytes: [UInt8]) {
    let isASCII = bytes.allSatisfy { $0 < 0x80 }
    self = .string(
      isASCII ? String(decoding: bytes, as: UTF8.self) : String(decoding: bytes.map(UInt16.init), as: UTF16.self))
  }

  /// An object without the members that are nil.
  package init(_ members: KeyValuePairs<String, JSON?>) {
    self = .object(members.compactMap { name, value in value.map { Member(name, $0) } })
  }

  package subscript(name: String) -> JSON? {
    guard case .object(let members) = self else { return nil }
    return members.first { $0.name == name }?.value
  }

  package var members: [Member]? { if case .object(let members) = self { members } else { nil } }
  package var elements: [JSON]? { if case .array(let elements) = self { elements } else { nil } }
  package var string: String? { if case .string(let text) = self { text } else { nil } }
  package var bool: Bool? { if case .bool(let flag) = self { flag } else { nil } }
  package var integer: Int? { if case .number(let text) = self { Int(text) } else { nil } }

  /// How many values it has, itself among them.
  package var valueCount: Int {
    members?.reduce(1) { $0 + $1.value.valueCount } ?? elements?.reduce(1) { $0 + $1.valueCount } ?? 1
  }

  package var bytes: [UInt8]? {
    guard let scalars = string?.unicodeScalars, scalars.allSatisfy({ $0.value <= 0xFF }) else { return nil }
    return scalars.map { UInt8($0.value) }
  }
}

/// Text that is not JSON, or JSON that does not fit a type.
package struct JSONError: Error, Equatable, CustomStringConvertible {
  package let description: String
  /// Whether the text was refused for its size alone.
  package let isOverLimit: Bool

  package init(_ description: String, isOverLimit: Bool = false) {
    self.isOverLimit = isOverLimit
    self.description = description
  }
}
