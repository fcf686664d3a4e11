extension StringProtocol {
  /// The text with everything that a terminal or a log reader would act on written as an escape.
  package var printable: String {
    guard !utf8.allSatisfy({ (0x20...0x7E).contains($0) }) else { return String(self) }
    var result = ""
    for scalar in unicodeScalars {
      switch scalar.properties.generalCategory {
      case .control where scalar.isASCII: result += UInt8(scalar.value).escaped
      case .control, .format, .lineSeparator, .paragraphSeparator: result += "\\u{\(String(scalar.value, radix: 16))}"
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  /// The text without white space at either end.
  package var trimmed: String {
    guard let first = firstIndex(where: { !$0.isWhitespace }), let last = lastIndex(where: { !$0.isWhitespace })
    else { return "" }
    return String(self[first...last])
  }

  /// What follows the last slash of a path, leaving out any slashes at its end.
  package var lastPathPart: String { String(split(separator: "/").last ?? "") }

  /// The text with spaces added on the right to fill `width` characters.
  package func padded(to width: Int) -> String {
    String(self) + String(repeating: " ", count: Swift.max(0, width - count))
  }
}

extension Sequence<UInt8> {
  /// The bytes as the inside of a quoted string: ASCII as it is, and the rest as escapes.
  package var escaped: String { reduce(into: "") { $0 += $1.escaped } }
}

extension UInt8 {
  private static let hexadecimalEscapes: [String] = (0..<256).map { "\\x" + $0.padded(to: 2, radix: 16) }

  fileprivate var escaped: String {
    switch self {
    case 0x0A: "\\n"
    case 0x0D: "\\r"
    case 0x09: "\\t"
    case 0x22: "\\\""
    case 0x5C: "\\\\"
    case 0x20...0x7E: String(UnicodeScalar(self))
    default: Self.hexadecimalEscapes[Int(self)]
    }
  }
}

extension BinaryInteger {
  /// The digits, with zeros added on the left to fill `width`.
  package func padded(to width: Int, radix: Int = 10) -> String {
    let digits = String(self, radix: radix)
    return String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
  }
}

extension String {
  /// Names of devices are the same in any letter case.
  package func isSameName(as other: String) -> Bool { self == other || lowercased() == other.lowercased() }
}
