/// A day of the week. Its raw value is its name, such as `monday`.
@frozen public enum Weekday: String, CaseIterable, Sendable, Codable {
  case monday, tuesday, wednesday, thursday, friday, saturday, sunday
}
