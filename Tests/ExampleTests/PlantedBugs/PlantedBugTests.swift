import SprocketTesting
import Testing

@testable import cooler
@testable import pump

/// `explore` must find each bug with its default budget, and none in the apps as they are.
@Suite(.serialized) struct PlantedBugTests {
  /// The script must be short, must break a rule when it is played, and must break none in the copy that has no bug.
  private func find<Bug, Frame, Event>(
    _ bug: Bug, start: (Bug?) throws -> TestBench<Frame, Event>, rules: (TestBench<Frame, Event>, Rules) throws -> Void
  ) throws {
    var report: Exploration?
    let began = ContinuousClock.now
    withKnownIssue { report = try explore(makeBench: { try start(bug) }, rules: rules) }
    let found = try #require(report?.counterexample)
    print("\(bug), in run \(report?.runCount ?? 0) and \((.now - began).components.seconds) s: \(found)")
    #expect(found.script.split(separator: "\n").count <= 8)

    let (buggy, sound) = (try start(bug), try start(nil))
    withKnownIssue { buggy.play(found.script) { try rules(buggy, $0) } }
    sound.play(found.script) { try rules(sound, $0) }
  }

  @Test(arguments: BuggyPump.Bug.allCases) func aBugInThePumpIsFound(bug: BuggyPump.Bug) throws {
    try find(bug) {
      try TestBench(BuggyPump(bug: $0), in: Sump(), board: "boards/wiring/pump.toml", stubbing: ["alarm"])
    } rules: {
      pumpRules($0, $1, \.pump)
    }
  }

  @Test(arguments: BuggyCooler.Bug.allCases) func aBugInTheCoolerIsFound(bug: BuggyCooler.Bug) throws {
    try find(bug) {
      try TestBench(BuggyCooler(bug: $0), in: Cabinet(), board: "boards/wiring/cooler.toml")
    } rules: {
      try coolerRules($0, $1, \.setPoint)
    }
  }

  @Test func thePumpKeepsItsRules() throws {
    let report = try explore {
      try TestBench(Pump(), in: Sump(), board: "boards/wiring/pump.toml", stubbing: ["alarm"])
    } rules: { bench, rules in
      pumpRules(bench, rules) { $0 }
      for alarm in [Alarm.highWater, .noFlow, .meterSilent] {
        rules.reaches(alarm.rawValue) { bench.frame.alarms.contains(alarm) }
      }
    }
    #expect(report.unchangedOutputs == [] && report.unsentEvents == ["alarmSent"] && report.trippedGuards == [])
  }

  @Test func theCoolerKeepsItsRules() throws {
    let report = try explore {
      try TestBench(Cooler(), in: Cabinet(), board: "boards/wiring/cooler.toml")
    } rules: {
      try coolerRules($0, $1, \.setPoint)
    }
    #expect(report.unchangedOutputs == [] && report.unsentEvents == [])
  }
}
