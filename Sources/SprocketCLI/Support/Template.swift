/// An embedded file with `@WORDS@` in it.
struct Template {
  private let lines: [Substring]

  init(_ bytes: [UInt8]) {
    let text = String(decoding: bytes, as: UTF8.self)
    lines = text.split(separator: "\n", omittingEmptySubsequences: false).filter { !$0.contains("between at signs") }
  }

  /// A line is written once for each value of a word in it, so a word with no values takes its line away.
  func filled(_ values: [String: [String]]) -> String {
    lines.flatMap { line in
      values.reduce([String(line)]) { lines, word in
        lines.flatMap { line in
          let parts = line.split(separator: "@\(word.key)@", omittingEmptySubsequences: false)
          return parts.count == 1 ? [line] : word.value.map { parts.joined(separator: $0) }
        }
      }
    }.joined(separator: "\n")
  }
}
