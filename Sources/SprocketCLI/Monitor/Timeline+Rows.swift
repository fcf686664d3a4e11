import CLinux
import Sprocket
import SprocketJSON
import SprocketRecording

// The event list.
extension Timeline {
  func rows(from first: Int, count: Int) throws -> JSON {
    let marks = index.withLock { Array($0.rows.dropFirst(first).prefix(count)) }
    return .array(try marks.map { try entry(at: $0.offset).map(row) ?? .null })
  }

  private func row(for entry: Entry) -> JSON {
    func row(_ kind: String, _ text: String, step: Entry.Step? = nil) -> JSON {
      JSON([
        "kind": .string(kind), "time": seconds(entry.time), "text": .string(String(text.prefix(400))),
        "number": step.map { JSON($0.number) }, "wire": step.map { .string($0.wire) },
        "changes": step?.changes.map { JSON($0.count) },
      ])
    }
    switch entry {
    case .step(let step): return row("event", step.event.map(Self.phrase) ?? "(not recorded)", step: step)
    case .gap(_, let count): return row("gap", "the recorder fell behind, and missed \(count) events")
    case .end(_, let ending): return row(ending == .exit(status: 0) ? "note" : "gap", ending.description)
    case .snapshot(let number, _, _, _, _) where number > 0:
      return row("note", "the recording begins after event \(number)")
    default: return row("note", "the recording begins")
    }
  }

  /// An event much as Swift would print it: `console.received "inc"`.
  private static func phrase(_ json: JSON) -> String {
    guard let members = json.members, let first = members.first else { return json.legible }
    let rest = members.dropFirst().filter { $0.value != JSON(0) }.map { " \($0.name.printable): \($0.value.legible)" }
      .joined()
    if first.name == "name", let name = first.value.string { return name.printable + rest }
    guard members.count == 1 else {
      return "(\(members.map { "\($0.name.printable): \(phrase($0.value))" }.joined(separator: ", ")))"
    }
    guard first.value != .object([]), first.value != (try? JSON(encoding: Ticker.Event())) else {
      return first.name.printable
    }
    let inner = phrase(first.value)
    return first.name.printable + (first.value.members == nil ? " " : inner.hasPrefix("(") ? "" : ".") + inner
  }

  func row(nearest time: Instant) -> Int {
    index.withLock { index in
      let after = min(index.rows.countAtStart { $0.time <= time }, index.rows.count - 1)
      let before = max(after - 1, 0)
      return index.rows[after].time - time <= time - index.rows[before].time ? after : before
    }
  }

  /// The first row from `row` on whose line holds `text`, in any letter case.
  func find(_ text: String, from row: Int, backwards: Bool) throws -> Int? {
    let needle = Self.folded(Array(text.utf8))
    let (rowCount, blockSize) = (index.withLock { $0.rows.count }, 2048)
    guard !needle.isEmpty, row < rowCount else { return nil }
    for edge in stride(from: row, through: backwards ? 0 : rowCount - 1, by: backwards ? -blockSize : blockSize) {
      let block = backwards ? max(edge - blockSize + 1, 0)..<edge + 1 : edge..<min(edge + blockSize, rowCount)
      let marks = index.withLock { Array($0.rows[block]) }
      let base = marks[0].offset
      let bytes = Self.folded(try file.read(upTo: end(ofRow: block.upperBound - 1) - base, at: base))
      func matches(_ row: Int) -> Bool {
        let line = bytes.dropFirst(marks[row - block.lowerBound].offset - base).prefix { $0 != 0x0A }
        return line.withUnsafeBytes { line in
          line.baseAddress.flatMap { memmem($0, line.count, needle, needle.count) } != nil
        }
      }
      if let found = backwards ? block.last(where: matches) : block.first(where: matches) { return found }
    }
    return nil
  }

  private static func folded(_ bytes: [UInt8]) -> [UInt8] {
    bytes.map { $0 &- UInt8(ascii: "A") < 26 ? $0 | 0x20 : $0 }
  }
}
