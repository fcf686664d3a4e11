import Sprocket
import SprocketJSON

// Bytes as a person can read them: text as text, and the rest in hexadecimal.

extension Collection<UInt8> {
  var hexadecimal: String { map { $0.padded(to: 2, radix: 16).uppercased() }.joined(separator: " ") }

  /// The text that they are in UTF-8, with escapes for what cannot be shown.
  var legibleText: String {
    guard let text = String(validating: self, as: UTF8.self) else { return escaped }
    return text.unicodeScalars.map { $0.isASCII ? $0.utf8.escaped : String($0).printable }.joined()
  }

  /// Whether an eighth or more is not text. Less is taken for noise on a line of text.
  var isBinary: Bool {
    let strays = String(decoding: self, as: UTF8.self).unicodeScalars.count { $0.isStray || $0 == "\u{FFFD}" }
    return strays > 0 && strays * 8 >= count
  }
}

extension JSON {
  /// The value as JSON, unless it is a string of bytes that are not text. That is `<01 03 FF>`.
  var legible: String {
    // A string does not say whether it was bytes, and "°C" is not UTF-8 if it is taken for them.
    guard let bytes, bytes.contains(where: { Unicode.Scalar($0).isStray }), bytes.isBinary else { return description }
    return "<\(bytes.prefix(400).hexadecimal)>"
  }
}

extension Unicode.Scalar {
  /// A control character that neither lines of text nor terminals use.
  fileprivate var isStray: Bool {
    (value < 0x20 || (0x7F..<0xA0).contains(value)) && !"\t\n\r\u{1B}".unicodeScalars.contains(self)
  }
}
