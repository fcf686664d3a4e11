/// Holds back warnings and errors that keep coming, so that one fault cannot wear out an SD card or bury the others.
package struct RepeatLimit {
  package struct Line: Hashable, Sendable {
    package let level: Log.Level
    package let text: String

    package init(_ level: Log.Level, _ text: String) {
      self.level = level
      self.text = text
    }
  }

  private struct Family {
    var shown: [String] = []
    var heldBack: Int = 0
    var last: Line?
  }

  private static let window: Duration = .seconds(60)
  /// In one window: how often the very same line is shown, how many that differ only in their numbers, and how many
  /// such families.
  private static let limits: (same: Int, alike: Int, families: Int) = (5, 20, 50)

  private var families: [String: Family] = [:]
  private var windowEnd: Instant = .zero

  package init() {}

  /// The lines to write now: this one unless it is held back, after any counts that are due.
  package mutating func admit(_ line: Line, at now: Instant) -> [Line] {
    let summaries = now < windowEnd ? [] : takeSummaries()
    guard line.level >= .warning else { return summaries + [line] }
    if families.isEmpty { windowEnd = now + Self.window }
    var key = line.text.filter { !$0.isNumber }
    if families[key] == nil, families.count >= Self.limits.families { key = "" }

    var family = families[key] ?? Family()
    defer { families[key] = family }
    guard family.shown.count < Self.limits.alike, family.shown.count(where: { $0 == line.text }) < Self.limits.same
    else {
      family.heldBack += 1
      family.last = line
      return summaries
    }
    family.shown.append(line.text)
    return summaries + [line]
  }

  /// A count for each family that had lines held back. It starts a new window.
  package mutating func takeSummaries() -> [Line] {
    defer { families.removeAll() }
    return families.sorted { $0.key < $1.key }.compactMap { _, family in
      family.last.map { Line($0.level, "held back \(family.heldBack) more like this: \($0.text)") }
    }
  }
}
