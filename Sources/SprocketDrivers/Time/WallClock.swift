import SprocketCore

/// Local time, and alarms at the same time every day. The model is the set of those times.
///
/// An alarm rings once on each date, across daylight saving and whichever way the clock is set. None rings while the
/// clock is plainly unset, as on a board that has booted in 1970.
public struct WallClock: Driver {
  /// Why the clock is being read.
  public struct Cause: Hashable, Sendable, Codable, CustomStringConvertible {
    private let name: ShortName

    /// The app has started.
    public static var start: Cause { Cause(name: "start") }
    /// A daily time has come.
    public static var alarm: Cause { Cause(name: "alarm") }
    /// The clock jumped past a daily time by more than the grace period.
    public static var missedAlarm: Cause { Cause(name: "missedAlarm") }
    /// The clock was set.
    public static var step: Cause { Cause(name: "step") }
    /// A time service took charge of the clock, or gave it up.
    public static var synchronisation: Cause { Cause(name: "synchronisation") }
    /// A new minute has begun, and the driver was asked to say so.
    public static var minute: Cause { Cause(name: "minute") }

    public var description: String { name.description }
  }

  /// A reading of the clock.
  public struct Event: Hashable, Sendable, Codable {
    /// Why the clock is being read.
    public let cause: Cause
    /// The time now.
    public let time: LocalTime
    /// Whether a time service is keeping the clock right.
    public let isSynchronised: Bool
    /// The daily time that this is about, for ``Cause/alarm`` and ``Cause/missedAlarm``.
    public let scheduled: TimeOfDay?

    /// Makes an event, for a test to send.
    public init(cause: Cause, time: LocalTime, isSynchronised: Bool = true, scheduled: TimeOfDay? = nil) {
      self.cause = cause
      self.time = time
      self.isSynchronised = isSynchronised
      self.scheduled = scheduled
    }
  }

  private struct Alarm {
    let time: TimeOfDay
    var isSet: Bool = true
    /// The last dates on which it rang. Not just the latest: after a wrong jump forward, that would silence it.
    var rungDays: [Int] = []
  }

  private let reportsMinutes: Bool
  private let needsSynchronisation: Bool
  private let grace: Duration
  /// An alarm's index is its lane.
  private var alarms: [Alarm]
  private var clock: CalendarClock?
  private var startedAt: Instant = .zero
  private var last: (time: LocalTime, isSynchronised: Bool, isTrusted: Bool)?
  private var pending: [(event: Event, lane: Int?)] = []

  /// Makes the driver.
  /// - Parameters:
  ///   - times: The daily alarms, for a wire with no model.
  ///   - everyMinute: Whether to report the start of each minute too.
  ///   - needsSynchronisation: Whether alarms wait for a time service. Set it on a board that has no real-time clock
  ///     but restores the last known time at boot.
  ///   - grace: How late an alarm may still ring after the clock has jumped past it.
  public init(
    daily times: Set<TimeOfDay> = [], everyMinute: Bool = false, needsSynchronisation: Bool = false,
    grace: Duration = .seconds(3600)
  ) {
    alarms = times.sorted().map { Alarm(time: $0) }
    reportsMinutes = everyMinute
    self.needsSynchronisation = needsSynchronisation
    self.grace = grace
  }

  public var wireNeeds: WireNeeds { .event }

  public mutating func start(_ context: DriverContext) throws {
    clock = try context.openCalendarClock()
    startedAt = context.now
    look(because: .start, context)
  }

  public mutating func render(_ times: Set<TimeOfDay>, _ context: DriverContext) {
    // First catch up, so that a time that is added does not ring for a moment that has already passed.
    look(because: nil, context)
    for lane in alarms.indices {
      alarms[lane].isSet = times.contains(alarms[lane].time)
      guard !alarms[lane].isSet else { continue }
      pending.removeAll { $0.lane == lane }
      context.withdrawEvents(inLane: lane)
    }
    for time in times.sorted() where !alarms.contains(where: { $0.time == time }) { alarms.append(Alarm(time: time)) }
    setDeadline(context)
    context.markReady()
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) {
    look(because: nil, context)
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    if clock?.takeStep() == true { look(because: .step, context) }
    guard !pending.isEmpty else { return nil }
    let (event, lane) = pending.removeFirst()
    if let lane { context.putNextEvent(inLane: lane) }
    return event
  }

  /// Reads the clock, and queues what has happened since it was last read.
  private mutating func look(because cause: Cause?, _ context: DriverContext) {
    guard let clock else { return }
    let (now, isSynchronised) = (clock.localTime, clock.isSynchronised)
    let isTrusted = needsSynchronisation ? isSynchronised : now.isPlausible
    let previous = last
    last = (now, isSynchronised, isTrusted)
    defer { setDeadline(context) }

    if let cause { report(cause) }
    guard let previous else { return }
    if isSynchronised != previous.isSynchronised { report(.synchronisation) }
    if reportsMinutes, now.unixSeconds / 60 != previous.time.unixSeconds / 60 { report(.minute) }
    guard isTrusted else { return }
    // The last reading of an unset clock means nothing. What counts then is whether the app was running at the time.
    let running = (context.now - startedAt).components.seconds
    ringAlarms(after: previous.isTrusted ? previous.time.unixSeconds : now.unixSeconds - running, upTo: now, clock)
  }

  private mutating func ringAlarms(after start: Int64, upTo now: LocalTime, _ clock: CalendarClock) {
    for lane in alarms.indices where alarms[lane].isSet {
      let time = alarms[lane].time
      let day = now.dayNumber - (clock.moment(of: time, onDay: now.dayNumber) > now.unixSeconds ? 1 : 0)
      let moment = clock.moment(of: time, onDay: day)
      guard moment > start, !alarms[lane].rungDays.contains(day) else { continue }
      let isInTime = .seconds(now.unixSeconds - moment) <= grace
      if isInTime { alarms[lane].rungDays = alarms[lane].rungDays.suffix(30) + [day] }
      report(isInTime ? .alarm : .missedAlarm, lane: lane)
    }
  }

  private mutating func report(_ cause: Cause, lane: Int? = nil) {
    guard let last else { return }
    let scheduled = lane.map { alarms[$0].time }
    pending.append(
      (Event(cause: cause, time: last.time, isSynchronised: last.isSynchronised, scheduled: scheduled), lane))
  }

  private func setDeadline(_ context: DriverContext) {
    guard let clock, let (now, isSynchronised, isTrusted) = last else { return }
    // The kernel gives no notice when a time service takes over without a step, so that has to be looked for.
    var next: Int64? = reportsMinutes || !isSynchronised ? (now.unixSeconds / 60 + 1) * 60 : nil
    for alarm in alarms where alarm.isSet && isTrusted {
      var moment = clock.moment(of: alarm.time, onDay: now.dayNumber)
      if moment <= now.unixSeconds { moment = clock.moment(of: alarm.time, onDay: now.dayNumber + 1) }
      next = min(next ?? moment, moment)
    }
    guard let next else { return context.cancelDeadline() }
    context.setDeadline(context.now + clock.time(untilUnixSeconds: next))
  }
}
