/// A time of day on some days of the week, with a memory of when it has rung.
///
/// Keep it in a ``Stored`` value, and show it the clock each minute. Then a restart or a change of the clock neither
/// repeats a ring nor loses one.
///
/// ```swift
/// case .clock(let clock): if frame.plan.alarm.ringIfDue(at: clock.time) { frame.plan.isDue = true }
/// …
/// Wire(WallClock(everyMinute: true), event: Event.clock)
/// Wire(Stored("plan").savingAtOnce(), model: \.plan)
/// ```
public struct WeeklyAlarm: Hashable, Sendable, Codable {
  private static let timesRemembered: Int = 14

  /// The time at which it rings. A change does not make it ring for a time that has passed.
  public var time: TimeOfDay {
    didSet { if time != oldValue { latest = nil } }
  }

  /// The days on which it rings. A change does not make it ring for a time that has passed.
  public var days: Set<Weekday> {
    didSet { if days != oldValue { latest = nil } }
  }

  // These count seconds on the clock's face, so that daylight saving is one more change of the clock.
  /// The last of its times that the clock had passed when it was last read. Nil if it has not been read since a change.
  private var latest: Int64?
  /// The times for which it has rung, and those that had already passed when it was made or changed.
  private var done: [Int64] = []

  /// Makes an alarm that has never rung. By default it rings every day.
  public init(at time: TimeOfDay, on days: Set<Weekday> = Set(Weekday.allCases)) {
    self.time = time
    self.days = days
  }

  /// Whether it rings on a day.
  public subscript(day: Weekday) -> Bool {
    get { days.contains(day) }
    set { days = newValue ? days.union([day]) : days.subtracting([day]) }
  }

  /// Takes a reading of the clock, and says whether one of the alarm's times has come since the last reading.
  ///
  /// Times that passed while the app was off, or that the clock jumped over, make one late ring between them. The alarm
  /// remembers its last 14 times and does not ring for them again. It ignores a clock that reads before 2025.
  ///
  /// After a change of ``time`` or ``days``, call this again with the last reading. Otherwise a power cut before the next
  /// reading leaves the alarm with no idea of what it has missed.
  /// - Parameters:
  ///   - now: The time on the clock.
  ///   - grace: How late a ring may be. With nil, none is too late.
  public mutating func ringIfDue(at now: LocalTime, grace: Duration? = nil) -> Bool {
    guard now.isPlausible, let due = lastTime(upTo: now), due != latest else { return false }
    let lateness: Duration = .seconds(now.localSeconds &- due)
    let isFirstReading: Bool = latest == nil
    let hasCome: Bool = latest.map { due > $0 } ?? (lateness < .seconds(60))
    let rings: Bool = hasCome && lateness <= grace ?? lateness
    latest = due
    guard rings || isFirstReading, !done.contains(due) else { return false }
    done = done.suffix(Self.timesRemembered - 1) + [due]
    return rings
  }

  private func lastTime(upTo now: LocalTime) -> Int64? {
    let today: Int64 = now.localSeconds &+ Int64(time.seconds - now.timeOfDay.seconds)
    let first: Int = time <= now.timeOfDay ? 0 : 1
    let daysAgo: Int? = (first..<first + 7).first { days.contains(Weekday.allCases[(now.weekday + 6 - $0) % 7]) }
    return daysAgo.map { today &- Int64($0 * secondsPerDay) }
  }
}
