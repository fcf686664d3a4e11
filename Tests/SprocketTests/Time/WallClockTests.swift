import Glibc
import SprocketTesting
import Testing

@Suite struct WallClockTests {
  typealias ClockRig = Rig<Set<TimeOfDay>, WallClock.Event>
  let six = TimeOfDay(hour: 6)
  let day = Duration.seconds(86_400)

  private static func utc(_ month: Int, _ day: Int, _ hour: Int = 0, _ minute: Int = 0) -> LocalTime {
    LocalTime(year: 2030, month: month, day: day, time: TimeOfDay(hour: hour, minute: minute))
  }

  /// In central Europe, whose clocks in 2030 go forward on 31 March and back on 27 October, at 01:00 UTC.
  private func clock(
    _ times: Set<TimeOfDay>, from time: LocalTime, synchronised: Bool = true, driver: WallClock = WallClock()
  )
    throws -> ClockRig
  {
    var start = BenchStart(wallClock: time, isSynchronised: synchronised)
    let summer = Self.utc(3, 31, 1).unixSeconds..<Self.utc(10, 27, 1).unixSeconds
    start.prepare = { $0.clock.zone = { summer.contains($0) ? 7200 : 3600 } }
    return try rig(times, hearing: WallClock.Event.self, start: start) {
      Wire(driver, model: { $0 }, event: Step.heard)
    }
  }

  private func step(_ bench: ClockRig, to time: LocalTime, synchronised: Bool = true) {
    bench.board.clock.set(unixSeconds: time.unixSeconds)
    bench.board.clock.isSynchronised = synchronised
    bench.advance(by: .zero)
  }

  private func alarms(_ bench: ClockRig) -> [String] {
    bench.takeHeard().filter { $0.scheduled != nil }.map { "\($0.cause) \($0.time.description.dropFirst(5))" }
  }

  @Test func anAlarmRingsAtSixEveryDayOfAYearWithBothChanges() throws {
    let bench = try clock([six], from: Self.utc(1, 1))
    bench.advance(by: day * 365)
    let rung = bench.takeHeard().filter { $0.cause == .alarm }
    #expect(rung.count == 365 && rung.allSatisfy { $0.time.timeOfDay == six })
    #expect(Set(rung.map { [$0.time.month, $0.time.day] }).count == 365)
  }

  @Test func aTimeThatIsSkippedRingsWhenTheGapEnds() throws {
    let bench = try clock([TimeOfDay(hour: 2, minute: 30)], from: Self.utc(3, 30))
    bench.advance(by: day * 3)
    #expect(
      alarms(bench) == ["alarm 03-30T02:30:00+01:00", "alarm 03-31T03:00:00+02:00", "alarm 04-01T02:30:00+02:00"])
  }

  @Test func aTimeThatIsRepeatedRingsOnce() throws {
    let bench = try clock([TimeOfDay(hour: 2, minute: 30)], from: Self.utc(10, 27))
    bench.advance(by: day * 2)
    #expect(alarms(bench) == ["alarm 10-27T02:30:00+02:00", "alarm 10-28T02:30:00+01:00"])
  }

  @Test func aBoardThatBootsIn1970RingsNothingUntilItsClockIsSetAndThenNoBacklog() throws {
    let bench = try clock([six], from: LocalTime(unixSeconds: 0), synchronised: false)
    bench.advance(by: .seconds(8 * 3600))
    step(bench, to: Self.utc(6, 1, 22))
    #expect(bench.takeHeard().map(\.cause) == [.start, .step, .synchronisation])
    bench.advance(by: day)
    #expect(alarms(bench) == ["alarm 06-02T06:00:00+02:00"])
  }

  @Test(arguments: [(60, []), (1200, ["alarm 06-01T06:10:00+02:00"])])
  func afterTheFirstSettingAnAlarmRingsLateOnlyIfTheAppWasRunningAtItsTime(uptime: Int, expected: [String]) throws {
    let bench = try clock([six], from: LocalTime(unixSeconds: 0), synchronised: false)
    bench.advance(by: .seconds(uptime))
    step(bench, to: Self.utc(6, 1, 4, 10))
    #expect(alarms(bench) == expected)
  }

  @Test func aStepForwardRingsLateWithinTheGraceAndOtherwiseReportsOneMiss() throws {
    let bench = try clock([six], from: Self.utc(6, 1, 3))
    step(bench, to: Self.utc(6, 1, 4, 30))
    step(bench, to: Self.utc(6, 20, 12))
    #expect(alarms(bench) == ["alarm 06-01T06:30:00+02:00", "missedAlarm 06-20T14:00:00+02:00"])
  }

  @Test func aStepBackDoesNotRingTwiceOnOneDate() throws {
    let bench = try clock([six], from: Self.utc(6, 1, 3))
    bench.advance(by: .seconds(3700))
    step(bench, to: Self.utc(6, 1, 3))
    bench.advance(by: day + .seconds(3700))
    #expect(alarms(bench) == ["alarm 06-01T06:00:00+02:00", "alarm 06-02T06:00:00+02:00"])
  }

  @Test func aStepBackOverSeveralRingsRepeatsNone() throws {
    let bench = try clock([six], from: Self.utc(6, 1, 3))
    bench.advance(by: day * 2)
    step(bench, to: Self.utc(6, 1, 3))
    bench.advance(by: day * 3)
    #expect(alarms(bench) == (1...3).map { "alarm 06-0\($0)T06:00:00+02:00" })
  }

  @Test func alarmsCanWaitForATimeServiceWhichIsNoticedWithoutAStep() throws {
    let bench = try clock(
      [six], from: Self.utc(6, 1), synchronised: false, driver: WallClock(needsSynchronisation: true))
    bench.advance(by: day)
    #expect(alarms(bench).isEmpty)
    bench.board.clock.isSynchronised = true
    bench.advance(by: .seconds(60))
    #expect(bench.takeHeard().contains { $0.cause == .synchronisation && $0.isSynchronised })
    bench.advance(by: day)
    #expect(alarms(bench) == ["alarm 06-02T06:00:00+02:00"])
  }

  @Test func timesComeAndGoWithTheModel() throws {
    let bench = try clock([TimeOfDay(hour: 20)], from: Self.utc(6, 1))
    bench.advance(by: .seconds(4 * 3600 + 600))
    bench.change { [six] in $0 = [six] }
    bench.advance(by: day)
    #expect(alarms(bench) == ["alarm 06-02T06:00:00+02:00"])
  }

  @Test func minutesAreReportedOnRequest() throws {
    let bench = try clock([], from: Self.utc(6, 1), driver: WallClock(everyMinute: true))
    bench.advance(by: .seconds(150))
    #expect(
      bench.takeHeard().map { "\($0.cause) \($0.time.timeOfDay)" } == [
        "start 02:00:00", "minute 02:01:00", "minute 02:02:00",
      ])
  }

  @Test func datesAgreeWithTheCLibrary() {
    var random = Seeded(3)
    for _ in 0..<2000 {
      var (seconds, parts) = (random.int(-3_000_000_000...9_000_000_000), tm())
      gmtime_r(&seconds, &parts)
      let time = LocalTime(unixSeconds: Int64(seconds))
      let expected = [
        parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_wday, parts.tm_hour, parts.tm_sec,
      ]
      #expect(
        [time.year, time.month, time.day, time.weekday % 7, time.timeOfDay.hour, time.timeOfDay.second]
          == expected.map(Int.init))
      #expect(LocalTime(year: time.year, month: time.month, day: time.day, time: time.timeOfDay) == time)
    }
  }

  @Test func noNumbersFromAnUnsetClockTrap() {
    #expect(LocalTime(year: 0, month: 0, day: 1).description == "0000-01-01T00:00:00+00:00")
    for wild in [Int.min, .max] {
      #expect(LocalTime(year: wild, month: wild, day: wild, utcOffset: wild).description.contains("T00:00:00"))
    }
  }
}
