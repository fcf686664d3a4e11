import SprocketCore
import SprocketLinux

/// A value being read. Each way of reading it takes the forms that people write, or reports what it wanted and
/// gives nil, so that reading goes on and every mistake is found.
public struct WiringValue {
  var value: TOMLValue
  package let report: Report

  /// Its key, as it is spelt in the file.
  public var key: String { value.key }
  package var place: Place { value.place }
  package var keyPlace: Place { value.keyPlace }

  /// Reports that this is not what its key takes.
  public func reject<Value>(_ fix: @autoclosure () -> String) -> Value? {
    report.error(at: place, "\(key.quoted) cannot be \(shown)", fix: fix())
    return nil
  }

  /// Reports a mistake at this value, or at its key. The file is then refused.
  public func error(_ message: @autoclosure () -> String, fix: @autoclosure () -> String, atKey: Bool = false) {
    report.error(at: atKey ? keyPlace : place, message(), fix: fix())
  }

  /// Reports something that is probably a mistake, at this value's key.
  public func warning(_ message: @autoclosure () -> String, fix: @autoclosure () -> String) {
    report.warning(at: keyPlace, message(), fix: fix())
  }

  /// This table with other members.
  package func replacingMembers(with members: [WiringValue]) -> WiringValue {
    var table = self
    table.value.content = .table(members.map(\.value))
    return table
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
  public var scalarText: String? {
    switch value.content {
    case .string(let text): text.trimmed
    case .array, .table: nil
    default: shown
    }
  }

  /// The value as it was typed.
  public var sourceText: String {
    guard report.lines.indices.contains(place.line - 1) else { return "" }
    return String(report.lines[place.line - 1].dropFirst(max(place.column - 1, 0)).prefix(max(place.width, 0)))
  }

  /// A name or a path.
  public func text(like example: String) -> String? {
    guard case .string(let raw) = value.content, case let text = raw.trimmed, !text.isEmpty, text.printable == text
    else {
      return reject("write text in quotes, such as \"\(example)\"")
    }
    return text
  }

  /// The path of a file. One that does not start with a slash is taken from the wiring file's own folder.
  public func path(like example: String) -> String? {
    guard let text = text(like: example) else { return nil }
    guard !text.hasPrefix("~") else { return reject("write the path in full, such as \"\(example)\"") }
    return text.hasPrefix("/") ? text : "\(Paths.parent(of: report.file.path))/\(text)"
  }

  /// A whole number within a range.
  public func integer(in range: ClosedRange<Int>) -> Int? {
    guard let number = anyInteger.flatMap(Int.init(exactly:)), range.contains(number) else {
      return reject("write a whole number from \(range.lowerBound) to \(range.upperBound)")
    }
    return number
  }

  /// The whole number, if it is one. Reports nothing.
  public var anyInteger: Int64? {
    switch value.content {
    case .integer(let number): number
    case .float(let number): Int64(exactly: number)
    case .string(let text): Int64(text.trimmed.filter { $0 != "_" })
    default: nil
    }
  }

  /// True or false, also as yes or no, and on or off.
  public func flag() -> Bool? {
    let word = scalarText?.folded ?? ""
    if ["true", "yes", "on", "1"].contains(word) { return true }
    return ["false", "no", "off", "0"].contains(word) ? false : reject("write true or false")
  }

  /// A duration with its unit, such as "10ms".
  public func duration(upTo limit: Duration? = nil) -> Duration? {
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
  public func choice<Choice>(_ choices: KeyValuePairs<String, Choice>) -> Choice? {
    let word = scalarText?.folded
    if let match = choices.first(where: { $0.key.split(separator: "|").contains { $0.folded == word } }) {
      return match.value
    }
    return reject("write \(choices.map { "\"\($0.key.prefix { $0 != "|" })\"" }.alternatives)")
  }

  /// The elements of a list. One value stands for a list of one.
  public var elements: [WiringValue] {
    guard case .array(let values) = value.content else { return [self] }
    return values.map { WiringValue(value: $0, report: report) }
  }

  /// Whether it stands in quotes.
  public var isText: Bool {
    if case .string = value.content { true } else { false }
  }

  /// Whether it is a table.
  public var isTable: Bool {
    if case .table = value.content { true } else { false }
  }

  /// The value as a table. Call ``WiringTable/rejectUnknownKeys()`` once it has been read.
  public func table(like example: @autoclosure () -> String) -> WiringTable? {
    guard case .table(let members) = value.content else { return reject("write \(example())") }
    return WiringTable(members: members.map { WiringValue(value: $0, report: report) }, owner: self)
  }
}

extension WiringValue {
  /// A table that the file leaves out.
  package init(emptyTable key: String, in report: Report) {
    let start = Place(line: 1, column: 1)
    self.init(value: TOMLValue(content: .table([]), place: start, key: key, keyPlace: start), report: report)
  }
}
