import Sprocket
import SprocketJSON

// Bytes as a person can read them: text as text, and the rest in hexadecimal.

extension Collection<UInt8> {
  /// The text that they are in UTF-8, with escapes for what cannot be shown.
  var legibleText: String {
    guard let text = String(validating: self, as: UTF8.self) else { return escaped }
    return text.unicodeScalars.map { $0.isASCII ? $0.utf8.escaped : String($0).printable }.joined()
  }
}

extension JSON {
  /// The value as JSON, unless it is a string of bytes that are not text. That is `<01 03 FF>`.
  var legible: String {
    // JSON does not say whether a string was bytes. Treat it as bytes only if it has unprintable ones, or "°C" would be
    // shown in hexadecimal.
    guard let bytes, bytes.contains(where: { Unicode.Scalar($0).isStray }), bytes.isBinary else { return description }
    return "<\(bytes.prefix(400).hexadecimal)>"
  }
}
