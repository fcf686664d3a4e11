extension Collection<UInt8> {
  /// Such as `01 03 FF`.
  package var hexadecimal: String { map { $0.padded(to: 2, radix: 16).uppercased() }.joined(separator: " ") }

  /// Whether an eighth or more is not text. Less is taken for noise on a line of text.
  package var isBinary: Bool {
    let strays = String(decoding: self, as: UTF8.self).unicodeScalars.count { $0.isStray || $0 == "\u{FFFD}" }
    return strays > 0 && strays * 8 >= count
  }
}

extension Unicode.Scalar {
  /// A control character that neither lines of text nor terminals use.
  package var isStray: Bool {
    (value < 0x20 || (0x7F..<0xA0).contains(value)) && !"\t\n\r\u{1B}".unicodeScalars.contains(self)
  }
}
