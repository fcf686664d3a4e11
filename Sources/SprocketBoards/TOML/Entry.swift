import SprocketCore

/// A value being read. Each way of reading it takes the forms that people write, or reports what it wanted and
/// gives nil, so that reading goes on and every mistake is found.
struct Entry {
  let value: TOMLValue
  let report: Report

  var key: String { value.key }
  var place: Place { value.place }
  var keyPlace: Place { value.keyPlace }

  /// Reports that this is not what its key takes.
  func reject<Value>(_ fix: @autoclosure () -> String) -> Value? {
    report.error(at: place, "\(key.quoted) cannot be \(shown)", fix: fix())
    return nil
  }

  private var shown: String {
    switch value.content {
    case .string(let text): text.quoted
    case .integer(let number): "\(number)"
    case .float(let number): "\(number)"
    case .boolean(let flag): "\(flag)"
    case .array: "a list"
    case .table: "a table"
    }
  }

  /// A string, trimmed, or a number or flag as text. Reports nothing.
  var scalarText: String? {
    switch value.content {
    case .string(let text): text.trimmed
    case .array, .table: nil
    default: shown
    }
  }

  /// The value as it was typed.
  var sourceText: String {
    guard report.lines.indices.contains(place.line - 1) else { return "" }
    return String(report.lines[place.line - 1].dropFirst(max(place.column - 1, 0)).prefix(max(place.width, 0)))
  }

  /// A name or a path.
  func text(like example: String) -> String? {
    guard case .string(let raw) = value.content, case let text = raw.trimmed, !text.isEmpty, text.printable == text
    else {
      return reject("write text in quotes, such as \"\(example)\"")
    }
    return text
  }

  func integer(in range: ClosedRange<Int>) -> Int? {
    guard let number = anyInteger.flatMap(Int.init(exactly:)), range.contains(number) else {
      return reject("write a whole number from \(range.lowerBound) to \(range.upperBound)")
    }
    return number
  }

  var anyInteger: Int64? {
    switch value.content {
    case .integer(let number): number
    case .float(let number): Int64(exactly: number)
    case .string(let text): Int64(text.trimmed.filter { $0 != "_" })
    default: nil
    }
  }

  func flag() -> Bool? {
    let word = scalarText?.folded ?? ""
    if ["true", "yes", "on", "1"].contains(word) { return true }
    return ["false", "no", "off", "0"].contains(word) ? false : reject("write true or false")
  }

  func duration(upTo limit: Duration? = nil) -> Duration? {
    let text = scalarText ?? ""
    if Double(text) == 0 { return .zero }
    if let number = Double(text), number > 0, number.isFinite {
      report.error(at: place, "\(key.quoted) has no unit", fix: "write \"\(text)ms\", \"\(text)s\" or \"\(text)min\"")
      return nil
    }
    guard let duration = Duration(written: text) else {
      return reject("write a duration such as \"10ms\", \"1.5s\" or \"1h 30min\"")
    }
    guard let limit, duration > limit else { return duration }
    return reject("write at most \"\(limit.written)\"")
  }

  /// One of some words. A word after a bar is another spelling, which messages do not offer.
  func choice<Choice>(_ choices: KeyValuePairs<String, Choice>) -> Choice? {
    let word = scalarText?.folded
    if let match = choices.first(where: { $0.key.split(separator: "|").contains { $0.folded == word } }) {
      return match.value
    }
    return reject("write \(choices.map { "\"\($0.key.prefix { $0 != "|" })\"" }.alternatives)")
  }

  /// The elements of a list. One value stands for a list of one.
  var elements: [Entry] {
    guard case .array(let values) = value.content else { return [self] }
    return values.map { Entry(value: $0, report: report) }
  }

  var isTable: Bool {
    if case .table = value.content { true } else { false }
  }

  func table(like example: @autoclosure () -> String) -> TableReader? {
    guard case .table(let members) = value.content else { return reject("write \(example())") }
    return TableReader(members: members.map { Entry(value: $0, report: report) }, owner: self)
  }
}
