/// A look over a file before toml++ sees it. That library recurses without limit on nesting, stops at its first
/// error, and has little to say about what a word processor has done to the text.
package struct Screening {
  static let depthLimit: Int = 32
  /// What toml++ skips after a backslash that ends a line.
  private static let spaces: Set<Unicode.Scalar> = Set(
    " \t\n\u{A0}\u{1680}\u{180E}\u{202F}\u{205F}\u{2060}\u{3000}\u{FEFF}".unicodeScalars
  )
  .union((0x2000...0x200B).compactMap { Unicode.Scalar(UInt32($0)) })

  private let report: Report
  private var scalars: [Unicode.Scalar]
  private var index: Int = 0
  private var line: Int = 1
  private var lineStart: Int = 0
  private var depth: Int = 0
  private var keyParts: Int = 1
  private var lastLineReported: Int = 0
  /// The positions of the characters to write as escapes.
  private var escaped: Set<Int> = []

  /// The text to parse, with odd spaces made plain. Nil, with the reasons in the report, if it must not be parsed.
  package static func screen(_ report: Report) -> String? {
    var screening = Screening(report: report, scalars: Array(report.file.text.unicodeScalars))
    while screening.index < screening.scalars.count {
      guard screening.step() else { return nil }
    }
    return screening.lastLineReported == 0 ? screening.text : nil
  }

  private var text: String {
    guard !escaped.isEmpty else { return String(String.UnicodeScalarView(scalars)) }
    return scalars.enumerated().map { escaped.contains($0) ? "\\U" + $1.value.padded(to: 8, radix: 16) : String($1) }
      .joined()
  }

  private init(report: Report, scalars: [Unicode.Scalar]) {
    self.report = report
    self.scalars = scalars
  }

  private var place: Place { Place(line: line, column: index - lineStart + 1) }

  /// Moves past one token. Returns false at a limit.
  private mutating func step() -> Bool {
    switch scalars[index] {
    case "#":
      while index < scalars.count, scalars[index] != "\n" { index += 1 }
      return true
    case "\"", "'":
      skipString()
      return true
    case "[", "{": (depth, keyParts) = (depth + 1, 1)
    case "]", "}": (depth, keyParts) = (max(depth - 1, 0), 1)
    case ".": keyParts += 1
    case "=", ",", "\n": keyParts = 1
    case let scalar where !scalar.isASCII: screen(scalar)
    default: break
    }
    guard depth <= Self.depthLimit, keyParts <= Self.depthLimit else {
      let what = depth > Self.depthLimit ? "levels of nesting" : "parts in a key"
      report.error(at: place, "this is past the limit of \(Self.depthLimit) \(what)", fix: "flatten it")
      return false
    }
    advance()
    return true
  }

  private mutating func screen(_ scalar: Unicode.Scalar) {
    if scalar.properties.isWhitespace || scalar == "\u{200B}" || scalar == "\u{FEFF}" {
      scalars[index] = " "
      return
    }
    guard lastLineReported != line else { return }
    lastLineReported = line
    if scalar.properties.isQuotationMark {
      report.error(at: place, "TOML does not take curly quotes", fix: "type straight ones: \"…\"")
    } else {
      report.error(at: place, "'\(scalar)' can only stand inside quotes", fix: "put the name or value in quotes")
    }
  }

  private mutating func skipString() {
    let quote = scalars[index]
    func isTriple() -> Bool { scalars[index...].starts(with: [quote, quote, quote]) }
    let isMultiline = isTriple()
    index += isMultiline ? 3 : 1
    while index < scalars.count, isMultiline || scalars[index] != "\n" {
      if scalars[index] == quote, !isMultiline || isTriple() {
        // A multi-line string may end in up to two quotes of its own.
        index += isMultiline ? scalars[index...].prefix(5).prefix { $0 == quote }.count : 1
        return
      }
      if scalars[index] == "\\", quote == "\"" {
        advance()
        screenEscape()
      }
      if index < scalars.count { advance() }
    }
  }

  /// After a backslash, toml++ tests each character for being a space, and that test is undefined for some non-ASCII
  /// characters. So if the first character after the spaces is not ASCII, it is rewritten as an equivalent escape.
  private mutating func screenEscape() {
    guard let next = scalars[index...].firstIndex(where: { !Self.spaces.contains($0) }), !scalars[next].isASCII else {
      return
    }
    if next > index {
      escaped.insert(next)
    } else if lastLineReported != line {
      lastLineReported = line
      report.error(at: place, "a backslash cannot stand before '\(scalars[next])'", fix: "write two backslashes")
    }
  }

  private mutating func advance() {
    if scalars[index] == "\n" { (line, lineStart) = (line + 1, index + 1) }
    index += 1
  }
}
