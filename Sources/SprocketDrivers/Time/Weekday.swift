/// A day of the week. Its raw value is its name, such as `monday`.
@frozen public enum Weekday: String, CaseIterable, Sendable, Codable {
  case monday, tuesday, wednesday, thursday, friday, saturday, sunday

  /// The day on which a time falls.
  public init(of time: LocalTime) {
    self = Self.allCases[time.weekday - 1]
  }
}
