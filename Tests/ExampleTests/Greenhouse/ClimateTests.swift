import Sprocket
import SprocketTesting
import Testing

@testable import greenhouse

@Suite struct GreenhouseClimateTests {
  @Test func theSunOpensTheVentAndTheVentCoolsTheAir() throws {
    let bench = try greenhouse(at: "12:00")
    bench.advance(by: .seconds(2400))
    #expect(bench.garden.vent == 1 && bench.starts(of: "vent-open") == 1 && bench.control("vent") == .flag(true))
    // With the vent shut, it would be near 42 °C.
    #expect((26...31).contains(bench.garden.inside) && bench.duty("fan") > 0)
  }

  @Test func theVentAndTheFanHaveTwoThresholdsEachAndTheFanFollowsTheAir() throws {
    let bench = try greenhouse(at: "01:00")
    let steps: [(celsius: Double, vent: Double, fan: Double)] = [
      (25.5, 0, 0), (26.5, 1, 0), (28.5, 1, 0), (30, 1, 0.5), (40, 1, 1), (27.5, 1, 0.2), (22.5, 1, 0), (21.5, 0, 0),
    ]
    for step in steps {
      bench.play("0s send air \"celsius \(step.celsius)\"\n40s end")
      #expect(bench.garden.vent == step.vent && abs(bench.duty("fan") - step.fan) < 0.001, "at \(step.celsius)")
      #expect(bench.isOn("fan-power") == (step.fan > 0) && !bench.isOn("vent-open") && !bench.isOn("vent-close"))
    }
  }

  @Test func theDoorStopsTheFan() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("0s send air \"celsius 40\"\n15s set door on\n+100ms end")
    #expect(bench.duty("fan") == 0 && !bench.isOn("fan-power") && bench.control("door-open") == .flag(true))
    bench.set("door", to: false)
    #expect(bench.duty("fan") == 1 && bench.isOn("fan-power"))
  }

  @Test func aStuckVentIsGivenUpAfterItsTimeAndTriedAgainAtAReset() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("0s fault stuck-vent on\n0s send air \"celsius 35\"\n3min end")
    let times = bench.changes(of: "vent-open").dropFirst().map(\.time)
    #expect(times.count == 2 && (.seconds(39) ... .seconds(40)).contains(times[1] - times[0]))
    #expect(bench.problems == ["vent-jammed"] && bench.duty("fan") == 1)
    bench.play("0s fault stuck-vent off\n1s press reset\n40s end")
    #expect(bench.garden.vent == 1 && bench.problems == [])
  }

  @Test func aResetAtTheMomentOfAJamGetsAWholeSecondTry() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("0s fault stuck-vent on\n5s send air \"celsius 35\"\n15s end")
    let began = try #require(bench.changes(of: "vent-open").last).time
    bench.advance(by: began + .seconds(40) - (bench.now - .zero))
    #expect(bench.problems == ["vent-jammed"])
    bench.play("0s press reset\n0s fault stuck-vent off\n30s end")
    #expect(bench.garden.vent == 1 && bench.problems == [])
  }

  @Test func frostIsWarnedOfAndSoIsAProbeThatCannotTell() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("0s fault cold-snap on\n1min end")
    #expect(bench.problems == ["frost"] && bench.lcd[1] == "! frost")
    bench.play("0s fault cold-snap off\n1min end")
    #expect(bench.problems == [])
    bench.play("0s fault dead-outside-sensor on\n1min end")
    #expect(bench.problems == ["outside-failed", "frost"])
  }

  @Test func aPowerCutRaisesNoFalseWarning() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("5s cut power for 1s\n10s end") { rules in rules.always("all is well") { bench.problems == [] } }
    #expect(bench.restartCount == 1 && bench.control("outdoors") == .number(8))
  }

  @Test(arguments: [("01:00", 0.0), ("13:00", 1.0)])
  func withoutTheAirSensorTheVentFollowsTheProbeOutside(time: String, vent: Double) throws {
    var garden = Garden()
    garden.faults = [.deadAirSensor]
    let bench = try greenhouse(at: time, in: garden)
    bench.advance(by: .seconds(60))
    #expect(bench.garden.vent == vent && bench.starts(of: "vent-open") == Int(vent))
    #expect(bench.problems == ["air-failed"] && bench.control("temperature") == .unknown)
  }

  @Test func withoutEitherSensorItVentsInFull() throws {
    let bench = try greenhouse(at: "01:00")
    bench.play("0s fault dead-air-sensor on\n0s fault dead-outside-sensor on\n90s end")
    #expect(bench.garden.vent == 1 && bench.duty("fan") == 1)
  }
}
