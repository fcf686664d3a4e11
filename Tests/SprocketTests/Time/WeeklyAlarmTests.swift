import Sprocket
import SprocketTesting
import Testing

/// 7 January 2030 is a Monday.
private func january(_ day: Int, _ time: String, utcOffset: Int = 0) -> LocalTime {
  LocalTime(year: 2030, month: 1, day: day, time: TimeOfDay(time)!, utcOffset: utcOffset)
}

extension WeeklyAlarm {
  /// The readings at which it rings.
  fileprivate mutating func rings(among readings: [LocalTime], grace: Duration? = nil) -> [LocalTime] {
    readings.filter { ringIfDue(at: $0, grace: grace) }
  }
}

@Suite struct WeeklyAlarmTests {
  let six = TimeOfDay(hour: 6)

  @Test(arguments: [[.monday], [.sunday], [.tuesday, .wednesday, .saturday], Set(Weekday.allCases), []])
  func itRingsOnceOnEachOfItsDays(days: Set<Weekday>) {
    var alarm = WeeklyAlarm(at: six, on: days)
    let start = january(7, "00:00").unixSeconds
    let rings = alarm.rings(among: (0..<21 * 48).map { LocalTime(unixSeconds: start + 1800 * Int64($0)) })
    #expect(rings == (7..<28).filter { days.contains(Weekday.allCases[$0 % 7]) }.map { january($0, "06:00") })
  }

  @Test func aNewAlarmDoesNotRingForATimeThatHasPassed() {
    var alarm = WeeklyAlarm(at: six)
    #expect(alarm.rings(among: [january(7, "06:01"), january(8, "06:00")]) == [january(8, "06:00")])
  }

  @Test func timesThatWereMissedMakeOneLateRingWithinTheGrace() {
    let readings = [january(7, "05:00"), january(10, "08:00"), january(10, "08:01"), january(11, "07:00")]
    var (patient, strict) = (WeeklyAlarm(at: six), WeeklyAlarm(at: six))
    #expect(patient.rings(among: readings) == [readings[1], readings[3]])
    #expect(strict.rings(among: readings, grace: .seconds(3600)) == [readings[3]])
  }

  @Test func aClockThatIsSetBackRepeatsNothingAndSilencesNothing() {
    var alarm = WeeklyAlarm(at: six)
    let again = [january(7, "05:59"), january(7, "06:00"), january(7, "05:00"), january(7, "06:00")]
    #expect(alarm.rings(among: again).count == 1)
    #expect(alarm.rings(among: [january(2, "07:00"), january(3, "06:00")]) == [january(3, "06:00")])
  }

  @Test func aWrongJumpForwardDoesNotSilenceTheDaysBetween() {
    var alarm = WeeklyAlarm(at: six)
    let readings = [january(7, "07:00"), january(300, "07:00"), january(7, "07:01"), january(8, "06:00")]
    #expect(alarm.rings(among: readings) == [readings[1], readings[3]])
  }

  @Test func aClockThatHasNotBeenSetIsIgnored() {
    var alarm = WeeklyAlarm(at: six)
    let unset = ([0, 6 * 3600, .min] as [Int64]).map { LocalTime(unixSeconds: $0) }
    #expect(alarm.rings(among: [january(7, "05:00")] + unset + [january(7, "09:00")]) == [january(7, "09:00")])
  }

  @Test func daylightSavingNeitherSkipsItNorRepeatsIt() {
    var alarm = WeeklyAlarm(at: TimeOfDay(hour: 1, minute: 30))
    let spring = [january(7, "00:59"), january(7, "02:00", utcOffset: 3600)]
    #expect(alarm.rings(among: spring) == [spring[1]])
    let autumn = [january(8, "01:30", utcOffset: 3600), january(8, "01:00"), january(8, "01:30")]
    #expect(alarm.rings(among: autumn) == [autumn[0]])
  }

  @Test func aChangeRingsOnlyForWhatIsStillToCome() {
    var alarm = WeeklyAlarm(at: six, on: [.sunday])
    #expect(alarm.rings(among: [january(7, "12:00")]) == [])
    alarm[.monday] = true
    #expect(alarm.rings(among: [january(7, "12:01")]) == [])
    alarm.time = TimeOfDay(hour: 11)
    #expect(alarm.rings(among: [january(7, "12:02")]) == [])
    alarm.time = TimeOfDay(hour: 12, minute: 3)
    #expect(alarm.rings(among: [january(7, "12:03"), january(7, "12:04")]) == [january(7, "12:03")])
  }

  @Test func aTimeThatHadPassedAtAChangeDoesNotRingWhenTheClockCrossesItAgain() {
    var alarm = WeeklyAlarm(at: six)
    #expect(alarm.rings(among: [january(7, "06:00")]).count == 1)
    alarm.time = TimeOfDay(hour: 7)
    let readings = [january(7, "07:30"), january(7, "06:40"), january(7, "07:31"), january(8, "07:00")]
    #expect(alarm.rings(among: readings) == [readings[3]])
  }

  @Test func aTimeKnowsItsDay() {
    #expect((7...13).map { Weekday(of: january($0, "23:59", utcOffset: -3600)) } == Weekday.allCases)
  }

  @Test func itsMemorySurvivesAPowerCut() throws {
    struct Plan: Equatable, Codable {
      var alarm: WeeklyAlarm
      var rings = 0
    }
    struct Bell: App {
      let seed = Plan(alarm: WeeklyAlarm(at: TimeOfDay(hour: 6)))

      func reduce(_ frame: inout Plan, _ event: WallClock.Event, _ context: Context) {
        if frame.alarm.ringIfDue(at: event.time) { frame.rings += 1 }
      }

      var wiring: some Wiring<Plan, WallClock.Event> {
        Wire(WallClock(everyMinute: true), event: { $0 })
        Wire(Stored("plan").savingAtOnce(), model: \.self)
      }
    }
    let bench = try TestBench(Bell())
    bench.play("5h cut power for 2h\n8h end")
    #expect(bench.frame.rings == 1)
    bench.play("0s clock -3h\n1s cut power for 1min\n4h end")
    #expect(bench.frame.rings == 1)
  }
}
