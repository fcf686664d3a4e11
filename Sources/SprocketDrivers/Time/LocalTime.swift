import SprocketCore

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

  /// Makes the reading of a clock that shows a date and time. Months and days out of range carry over, and a
  /// month before the year 0 counts as its first.
  public init(year: Int, month: Int, day: Int, time: TimeOfDay = TimeOfDay(hour: 0), utcOffset: Int = 0) {
    // The numbers may have come over a wire, and must not overflow.
    func bounded(_ number: Int) -> Int { min(max(number, Int(Int32.min)), Int(Int32.max)) }
    let months = max(bounded(year) * 12 + bounded(month) - 1, 0)
    let (fullYear, monthsGone) = (months / 12, months % 12)
    let (cycles, yearsGone) = fullYear.quotientAndRemainder(dividingBy: 400)
    let days =
      (cycles - 5) * Self.daysPerCycle + Self.daysBefore2000 + bounded(day) - 1
      + (0..<yearsGone).reduce(0) { $0 + Self.days(inYear: $1) }
      + (0..<monthsGone).reduce(0) { $0 + Self.days(inMonth: $1 + 1, of: fullYear) }
    self.init(unixSeconds: Int64(days * secondsPerDay + time.seconds &- utcOffset), utcOffset: utcOffset)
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
    let offset = TimeOfDay(hour: 0, second: abs(utcOffset % secondsPerDay)).description.dropLast(3)
    return
      "\(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))T\(timeOfDay)\(utcOffset < 0 ? "-" : "+")\(offset)"
  }

  var localSeconds: Int64 { unixSeconds &+ Int64(utcOffset) }

  /// A clock from before 2025 has not been set.
  var isPlausible: Bool { unixSeconds >= 1_735_689_600 }

  /// Local days since the start of 1970.
  var dayNumber: Int { (Int(localSeconds) &- timeOfDay.seconds) / secondsPerDay }

  // The calendar repeats every 400 years, and one such cycle starts with 2000.
  private static let daysPerCycle: Int = 146_097
  private static let daysBefore2000: Int = 10_957

  private var date: (year: Int, month: Int, day: Int) {
    let daysPerCycle = Self.daysPerCycle
    let sinceYear2000 = dayNumber - Self.daysBefore2000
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
