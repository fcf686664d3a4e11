import Sprocket
import SprocketTesting
import Testing

@testable import greenhouse

/// What must hold at the pins and in the world, whatever happens.
func greenhouseRules(_ bench: GreenhouseBench, _ rules: Rules) {
  func openValves() -> Int { valves.count { bench.isOn($0) } }
  func isVentDriven() -> Bool { bench.isOn("vent-open") || bench.isOn("vent-close") }
  func has(_ fault: Garden.Trouble) -> Bool { bench.garden.faults.contains(fault) }
  var lockOut: Watering.LockOut? { bench.frame.watering.plan.lockOut }

  rules.always("at most one valve is open") { openValves() <= 1 }
  rules.always("the pump runs only into an open valve") { !bench.isOn("pump") || openValves() == 1 }
  rules.always("the vent is not driven both ways") { !(bench.isOn("vent-open") && bench.isOn("vent-close")) }
  rules.never("the pump runs in a lock-out", forLongerThan: .zero) { lockOut != nil && bench.isOn("pump") }
  rules.never("a valve is open in a lock-out", forLongerThan: .seconds(10)) { lockOut != nil && openValves() > 0 }
  rules.never("the pump runs dry", forLongerThan: .seconds(35)) {
    bench.isOn("pump") && has(.dryWell) && !has(.burstPipe)
  }
  rules.never("a leak goes unnoticed", forLongerThan: .seconds(60)) {
    has(.burstPipe) && openValves() == 0 && lockOut == nil
  }
  rules.never("a watering waits for no reason", forLongerThan: .seconds(5)) {
    let plan = bench.frame.watering.plan
    return (plan.isDue || !plan.turns.isEmpty) && lockOut == nil && openValves() == 0
  }
  rules.never("the vent's motor runs", forLongerThan: .seconds(41), isVentDriven)
  rules.never("the fan runs with the door open", forLongerThan: .milliseconds(100)) {
    bench.isOn("door") && (bench.isOn("fan-power") || bench.duty("fan") > 0)
  }
  rules.never("the house is hot, shut and silent", forLongerThan: .seconds(120)) {
    bench.garden.inside > bench.frame.climate.ventAt + 1 && bench.garden.vent == 0
      && !Greenhouse.Problem.allCases.contains(where: bench.frame.has)
  }

  var wasLockedOut = false
  rules.always("only a reset ends a lock-out") {
    for case .reset in bench.takeEvents() { wasLockedOut = false }
    defer { wasLockedOut = lockOut != nil }
    return lockOut != nil || !wasLockedOut
  }

  rules.reaches("watering") { bench.isOn("pump") && bench.frame.watering.litresPerMinute > 6 }
  rules.reaches("the lock-out for no flow") { lockOut == .noFlow }
  rules.reaches("the lock-out for a leak") { lockOut == .leak }
  rules.reaches("a lock-out after a power cut") { lockOut != nil && bench.restartCount > 0 }
  rules.reaches("a jammed vent") { bench.frame.climate.vent.isJammed && has(.stuckVent) }
}

@Suite struct GreenhouseSearchTests {
  @Test func theGreenhouseKeepsItsRules() throws {
    // A warm, dry house just before its watering, so that a short run has much to disturb.
    var garden = Garden()
    (garden.inside, garden.soil) = (31, [30, 45, 30, 30])
    let report = try explore(makeBench: { try greenhouse(at: "05:59:30", in: garden) }, rules: greenhouseRules)
    for goal in ["watering", "the lock-out for no flow", "the lock-out for a leak", "a jammed vent"] {
      #expect(report.reached[goal, default: 0] > 0)
    }
    // The guards that stop the vent and the fan see their inputs before the app does. No other should be needed.
    #expect(report.trippedGuards.allSatisfy { $0.hasSuffix("off-when") })
  }
}
