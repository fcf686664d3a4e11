import SprocketCore

/// A time on a clock face, such as 06:00.
public struct TimeOfDay: Hashable, Comparable, Sendable, Codable, CustomStringConvertible {
  /// Seconds since midnight.
  let seconds: Int

  /// Makes a time of day. Parts out of range carry over and wrap round, so 24:00 is midnight.
  public init(hour: Int, minute: Int = 0, second: Int = 0) {
    let total = hour % 24 * 3600 + minute % 1440 * 60 + second % secondsPerDay
    seconds = (total % secondsPerDay + secondsPerDay) % secondsPerDay
  }

  /// Reads "06:00" or "06:00:30". Nil for anything else.
  public init?(_ text: String) {
    let parts = text.split(separator: ":", omittingEmptySubsequences: false).map { Int($0.trimmed) ?? -1 }
    guard (2...3).contains(parts.count), parts[0] < 24, parts.allSatisfy((0..<60).contains) else { return nil }
    self.init(hour: parts[0], minute: parts[1], second: parts.count == 3 ? parts[2] : 0)
  }

  public init(from decoder: any Decoder) throws {
    guard let time = TimeOfDay(try String(from: decoder)) else {
      throw DecodingError.dataCorrupted(
        .init(codingPath: decoder.codingPath, debugDescription: "write a time of day such as \"06:00\""))
    }
    self = time
  }

  public func encode(to encoder: any Encoder) throws {
    try description.encode(to: encoder)
  }

  /// From 0 to 23.
  public var hour: Int { seconds / 3600 }
  /// From 0 to 59.
  public var minute: Int { seconds / 60 % 60 }
  /// From 0 to 59.
  public var second: Int { seconds % 60 }

  public var description: String { [hour, minute, second].map { $0.padded(to: 2) }.joined(separator: ":") }

  public static func < (left: TimeOfDay, right: TimeOfDay) -> Bool { left.seconds < right.seconds }
}

let secondsPerDay: Int = 86_400

/// A reading of the calendar clock in the machine's time zone, to the second.
public struct LocalTime: Hashable, Sendable, Codable, CustomStringConvertible {
  /// Seconds since the start of 1970 in UTC.
  public let unixSeconds: Int64
  /// How many seconds local time is ahead of UTC.
  public let utcOffset: Int

  /// Makes a reading.
  public init(unixSeconds: Int64, utcOffset: Int = 0) {
    self.unixSeconds = unixSeconds
    self.utcOffset = utcOffset
  }

  /// The time on the clock face.
  public var timeOfDay: TimeOfDay { TimeOfDay(hour: 0, second: Int(localSeconds)) }
  /// The year of the Gregorian calendar.
  public var year: Int { date.year }
  /// From 1 to 12.
  public var month: Int { date.month }
  /// From 1 to 31.
  public var day: Int { date.day }
  /// From 1 for Monday to 7 for Sunday.
  public var weekday: Int { ((dayNumber + 3) % 7 + 7) % 7 + 1 }

  /// The reading in ISO 8601, such as 2026-03-29T06:00:00+01:00.
  public var description: String {
    let offset = TimeOfDay(hour: 0, second: abs(utcOffset)).description.dropLast(3)
    return
      "\(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))T\(timeOfDay)\(utcOffset < 0 ? "-" : "+")\(offset)"
  }

  private var localSeconds: Int64 { unixSeconds &+ Int64(utcOffset) }

  /// Local days since the start of 1970.
  var dayNumber: Int { (Int(localSeconds) &- timeOfDay.seconds) / secondsPerDay }

  private var date: (year: Int, month: Int, day: Int) {
    // The calendar repeats every 400 years, and one such cycle starts with 2000.
    let daysPerCycle = 146_097
    let sinceYear2000 = dayNumber - 10_957
    var day = (sinceYear2000 % daysPerCycle + daysPerCycle) % daysPerCycle
    var year = 2000 + (sinceYear2000 - day) / daysPerCycle * 400
    var month = 1
    while day >= Self.days(inYear: year) { (day, year) = (day - Self.days(inYear: year), year + 1) }
    while day >= Self.days(inMonth: month, of: year) {
      (day, month) = (day - Self.days(inMonth: month, of: year), month + 1)
    }
    return (year, month, day + 1)
  }

  private static func days(inYear year: Int) -> Int {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365
  }

  private static func days(inMonth month: Int, of year: Int) -> Int {
    switch month {
    case 2: days(inYear: year) - 337
    case 4, 6, 9, 11: 30
    default: 31
    }
  }
}
