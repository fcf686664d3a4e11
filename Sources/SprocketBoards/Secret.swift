import SprocketCore

/// A password that someone has typed into a file. A message about that line may end up in a log, and must leave it out.
struct Secret {
  private static let keys: Set<String> = ["pass", "passwd", "password", "pwd"]

  private let text: String

  /// Finds the value of a key such as `password`, or the `user:password@` of an address.
  init?(in line: String) {
    let marks: [String.Index] = line.indices.filter { line[$0] == "=" || line[$0] == ":" }
    let afterKey: String.Index? = marks.first { mark in
      let key = line[..<mark].reversed().drop { !$0.isLetter }.prefix { $0.isLetter }
      return Self.keys.contains(String(key.reversed()).lowercased())
    }
    if let afterKey {
      let value: String = line[afterKey...].dropFirst().trimmed
      let quote: Character? = value.first.flatMap { "\"'".contains($0) ? $0 : nil }
      text = String(
        quote == nil ? value.prefix { !$0.isWhitespace && $0 != "#" } : value.dropFirst().prefix { $0 != quote })
    } else if let at = line.lastIndex(of: "@"), let colon = marks.last(where: { $0 < at && line[$0] == ":" }) {
      text = String(line[colon..<at].dropFirst())
    } else {
      return nil
    }
    if text.isEmpty { return nil }
  }

  /// Whether a message contains the secret. Only its start is compared, because messages cut long values short.
  func isQuoted(in message: String) -> Bool { message.firstRange(of: text.prefix(8)) != nil }
}
