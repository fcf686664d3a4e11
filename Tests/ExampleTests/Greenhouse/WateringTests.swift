import Sprocket
import SprocketTesting
import Testing

@testable import greenhouse

@Suite struct GreenhouseWateringTests {
  @Test func dryZonesAreWateredInTurnWithTheValveOpenRoundThePump() throws {
    let bench = try greenhouse(at: "05:59")
    bench.advance(by: .seconds(1100))
    func spans(_ seconds: [(Int, Int)]) -> [PinChange] {
      [.off(at: .zero)] + seconds.flatMap { [.on(at: .seconds($0)), .off(at: .seconds($1))] }
    }
    bench.expect("pump", changes: spans([(62, 362), (376, 676), (690, 990)]))
    for (valve, open) in zip(valves, [[(60, 372)], [(374, 686)], [], [(688, 1000)]]) {
      bench.expect(valve, changes: spans(open))
    }
    #expect(abs(try #require(bench.control("water-used").number) - 180) < 1 && abs(bench.garden.litres - 180) < 1)
    #expect(bench.garden.soil.allSatisfy { $0 > 50 } && bench.problems == [])
  }

  @Test func itWatersOnlyOnTheChosenDaysAtTheChosenTime() throws {
    let bench = try greenhouseWithOneZone(at: "05:59")
    bench.setControl("start", to: "06:02")
    for day in ["tuesday", "thursday", "friday", "sunday"] { bench.setControl(day, to: "off") }
    var watered: [Int] = []
    for day in 1...7 {
      bench.setWallClock(to: LocalTime(year: 2030, month: 1, day: day, time: TimeOfDay("06:01:50")!))
      bench.advance(by: .seconds(9))
      #expect(!bench.isOn("zone1"))
      bench.advance(by: .seconds(10))
      if bench.isOn("pump") { watered.append(day) }
      bench.advance(by: .seconds(70))
    }
    #expect(watered == [2, 5, 7])
  }

  @Test(arguments: [
    "3min clock -150s", "90s clock -1min", "3min clock -1d\n+1min clock +1d", "10s clock +5h",
    "10s cut power for 3min", "1s set sunday off\n+1s cut power for 3min",
    "3min cut power for 1s", "3min clock -150s\n+1s cut power for 5s",
  ])
  func aChangeOfTheClockOrARestartNeitherRepeatsNorLosesAWatering(script: String) throws {
    let bench = try greenhouseWithOneZone(at: "05:59")
    bench.play("\(script)\n7min end")
    #expect(bench.starts(of: "pump") == 1 && abs(bench.garden.litres - 12) < 0.5)
  }

  @Test func aWateringThatAPowerCutStopsGoesOnFromItsLastStep() throws {
    let bench = try greenhouseWithOneZone(at: "05:59")
    bench.play("97s cut power for 1min\n6min end")
    // 35 s before the cut, of which 30 s had been saved, and then the other 30 s.
    #expect(bench.starts(of: "pump") == 2 && abs(bench.garden.litres - 13) < 0.1 && bench.problems == [])
  }

  @Test func noFlowLocksItOutThroughAPowerCutAndAResetFinishesTheWatering() throws {
    let bench = try greenhouseWithOneZone(at: "05:59")
    bench.play("0s fault dry-well on\n100s fault dry-well off\n+1s cut power for 5s\n+10s press water-now\n4min end")
    bench.expect("pump", changes: [.off(at: .zero), .on(at: .seconds(62)), .off(at: .seconds(77))])
    bench.expect("zone1", changes: [.off(at: .zero), .on(at: .seconds(60)), .off(at: .seconds(87))])
    #expect(bench.problems == ["no-flow"] && bench.lcd[1] == "! no-flow")
    bench.play("0s press reset\n3min end")
    #expect(abs(bench.garden.litres - 12) < 0.5 && bench.problems == [])
  }

  @Test(arguments: ["97s cut power for 5s", "97s fault dry-well on\n+1min fault dry-well off"])
  func aWateringThatIsLeftOverDoesNotSwallowTheNext(script: String) throws {
    let bench = try greenhouseWithOneZone(at: "05:59")
    bench.play("\(script)\n+1s clock +1d\n+10s press reset\n+5min end")
    // Yesterday's start, the rest of yesterday's minute, and today's.
    #expect(bench.starts(of: "pump") == 3 && bench.problems == [])
  }

  @Test func aZoneThatIsNextAgainShutsItsValveFirst() throws {
    let bench = try greenhouseWithOneZone(at: "01:00")
    bench.play("0s set zone1-minutes 30\n1s press water-now\n3min press stop-watering\n+5s press water-now\n35min end")
    #expect(bench.starts(of: "zone1") == 2 && bench.problems == [])
  }

  @Test func aWellThatRunsDryInMidTurnStopsThePumpWithinTwoSteps() throws {
    let bench = try greenhouse(at: "05:59")
    bench.play("2min fault dry-well on\n+35s end")
    #expect(!bench.isOn("pump") && bench.problems == ["no-flow"])
  }

  @Test func flowWhileIdleLocksItOutThroughAPowerCutAndTheWateringWaits() throws {
    let bench = try greenhouseWithOneZone(at: "05:58")
    bench.play("0s fault burst-pipe on\n1min fault burst-pipe off\n+10s cut power for 5s\n4min end")
    #expect(bench.starts(of: "zone1") == 0 && bench.problems == ["leak"])
    bench.play("0s press reset\n2min end")
    #expect(bench.starts(of: "pump") == 1 && bench.problems == [])
  }

  @Test func aResetDoesNotHideALeakThatGoesOn() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("0s fault burst-pipe on\n1min press reset\n2min end")
    #expect(bench.problems == ["leak"])
  }

  @Test func aTrialWateringComesAtTheFirstStartAlone() throws {
    var app = Greenhouse()
    app.settings.waterAtFirstStart = true
    let bench = try TestBench(app, in: Garden())
    bench.play("5s press stop-watering\n20s cut power\n1min end")
    #expect(bench.starts(of: "pump") == 1)
  }

  @Test func aDripIsNoLeak() throws {
    let bench = try greenhouse(at: "01:00")
    for _ in 0..<25 { bench.play("0s press flow-meter\n2min end") }
    #expect(bench.frame.watering.litres > 2.4 && bench.problems == [])
  }

  @Test func stoppingEndsThePumpFirstAndDropsTheOtherZones() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("1s press water-now\n10s press water-now\n20s press stop-watering\n2min end")
    bench.expect("pump", changes: [.off(at: .zero), .on(at: .seconds(3)), .off(at: .seconds(20))])
    #expect(valves.flatMap { bench.changes(of: $0).dropFirst() } == [.on(at: .seconds(1)), .off(at: .seconds(30))])
    #expect(bench.problems == [])
  }

  @Test(arguments: ["fault dead-soil-sensor on", #"send soil "volts0 0""#])
  func aZoneWithNoReadingIsWateredByTheScheduleAlone(trouble: String) throws {
    var garden = Garden()
    garden.soil = [90, 90, 90, 90]
    let bench = try greenhouse(at: "05:58", in: garden)
    bench.play("0s \(trouble)\n130s end")
    #expect(bench.isOn("zone1") && bench.isOn("pump") && bench.problems == ["soil-failed"])
  }

  @Test func theLongestTurnTripsNoGuard() throws {
    let bench = try greenhouseWithOneZone(at: "05:59")
    bench.play("0s set zone1-minutes 30\n32min end")
    bench.expect("pump", changes: [.off(at: .zero), .on(at: .seconds(62)), .off(at: .seconds(1862))])
    #expect(bench.problems == [])
  }
}
