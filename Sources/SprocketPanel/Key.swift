/// A key that the panel understands.
package enum Key: Equatable {
  case character(Character)
  case next, previous, enter, backspace, escape
  /// Ctrl-U.
  case togglePlug

  /// The keys in what a terminal sent at once. Sequences that mean nothing here are skipped whole.
  package static func decode(_ bytes: [UInt8]) -> [Key] {
    var rest = String(decoding: bytes, as: UTF8.self).unicodeScalars[...]
    var keys: [Key] = []
    while let scalar = rest.popFirst() {
      switch scalar {
      case "\u{1B}" where rest.first == "[" || rest.first == "O":
        rest = rest.dropFirst().drop { !("@"..."~").contains($0) }
        let arrows: [Unicode.Scalar: Key] = ["A": .previous, "Z": .previous, "B": .next]
        if let key = rest.popFirst().flatMap({ arrows[$0] }) { keys.append(key) }
      case "\u{1B}": keys.append(.escape)
      case "\t": keys.append(.next)
      case "\r", "\n": keys.append(.enter)
      case "\u{7F}", "\u{8}": keys.append(.backspace)
      case "\u{15}": keys.append(.togglePlug)
      case " "...: keys.append(.character(Character(scalar)))
      default: continue
      }
    }
    return keys
  }
}
