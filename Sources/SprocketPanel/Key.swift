/// A key that the panel understands.
package enum Key: Equatable {
  case character(Character)
  case next, previous, left, right, pageUp, pageDown, home, end, enter, backspace, escape
  /// Ctrl-U.
  case togglePlug
  /// Ctrl-R.
  case release

  /// What follows the `ESC [` or `ESC O` of each key that has a sequence.
  private static var sequences: [String: Key] {
    [
      "A": .previous, "Z": .previous, "B": .next, "C": .right, "D": .left, "5~": .pageUp, "6~": .pageDown,
      "H": .home, "1~": .home, "7~": .home, "F": .end, "4~": .end, "8~": .end,
    ]
  }

  /// The keys in what a terminal sent at once. Sequences that mean nothing here are skipped whole.
  package static func decode(_ bytes: [UInt8]) -> [Key] {
    var rest = String(decoding: bytes, as: UTF8.self).unicodeScalars[...]
    var keys: [Key] = []
    while let scalar = rest.popFirst() {
      switch scalar {
      case "\u{1B}" where rest.first == "[" || rest.first == "O":
        let length: Int = rest.dropFirst().prefix { !("@"..."~").contains($0) }.count + 1
        if let key = sequences[String(rest.dropFirst().prefix(length))] { keys.append(key) }
        rest = rest.dropFirst(1 + length)
      case "\u{1B}": keys.append(.escape)
      case "\t": keys.append(.next)
      case "\r", "\n": keys.append(.enter)
      case "\u{7F}", "\u{8}": keys.append(.backspace)
      case "\u{15}": keys.append(.togglePlug)
      case "\u{12}": keys.append(.release)
      case " "...: keys.append(.character(Character(scalar)))
      default: continue
      }
    }
    return keys
  }
}
