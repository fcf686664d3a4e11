extension Duration {
  private static let units: [(names: [String], nanoseconds: Int64)] = [
    (["d", "day", "days"], 86_400_000_000_000),
    (["h", "hr", "hrs", "hour", "hours"], 3_600_000_000_000),
    (["min", "m", "mins", "minute", "minutes"], 60_000_000_000),
    (["s", "sec", "secs", "second", "seconds"], 1_000_000_000),
    (["ms", "msec", "millisecond", "milliseconds"], 1_000_000),
    (["us", "\u{B5}s", "\u{3BC}s", "usec", "microsecond", "microseconds"], 1000),
    (["ns", "nsec", "nanosecond", "nanoseconds"], 1),
  ]

  /// Reads a duration as people write one: "10ms", "0.5 s", "1h 30min". Nil without a unit, or past 100 years.
  package init?(written text: some StringProtocol) {
    var rest = Substring(text.lowercased())
    var total: Double?
    func take(while isIncluded: (Character) -> Bool) -> Substring {
      let part = rest.drop(while: \.isWhitespace).prefix(while: isIncluded)
      rest = rest[part.endIndex...].drop(while: \.isWhitespace)
      return part
    }
    while !rest.isEmpty {
      let digits = take { ("0"..."9").contains($0) || $0 == "." }
      let name = String(take(while: \.isLetter))
      guard let number = Double(digits), let unit = Self.units.first(where: { $0.names.contains(name) }) else {
        return nil
      }
      total = (total ?? 0) + number * Double(unit.nanoseconds)
    }
    guard let total, total <= 36_525 * 86_400e9 else { return nil }
    self = .nanoseconds(Int64(total.rounded()))
  }

  /// The duration as a wiring file would write it, in the largest unit that keeps it whole.
  package var written: String {
    let count = clampedNanoseconds
    guard count != 0, let unit = Self.units.first(where: { count % $0.nanoseconds == 0 }) else { return "0s" }
    return "\(count / unit.nanoseconds)\(unit.names[0])"
  }
}
