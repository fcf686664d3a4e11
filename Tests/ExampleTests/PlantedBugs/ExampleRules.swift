import SprocketParts
import SprocketTesting

@testable import pump

/// What `pump` promises. The same rules judge the original and every copy. The alarm's effect must be stubbed.
func pumpRules<Frame, Event>(_ bench: TestBench<Frame, Event>, _ rules: Rules, _ part: @escaping (Frame) -> Pump.Frame)
{
  let pumps = ["pump-a", "pump-b"]
  let frame = { part(bench.frame) }
  let isPumping = { bench.isOn("pump-a") || bench.isOn("pump-b") }

  rules.always("one pump runs at a time") { !(bench.isOn("pump-a") && bench.isOn("pump-b")) }
  rules.never("a float is up and no pump runs", forLongerThan: .seconds(5)) {
    (frame().isLowFloatUp || frame().isHighFloatUp) && !isPumping()
  }
  for pump in pumps {
    rules.never("\(pump) runs", forLongerThan: .seconds(595)) { bench.isOn(pump) }
    rules.reaches("\(pump) runs") { bench.isOn(pump) }
  }
  rules.never("the meter is gone with no alarm", forLongerThan: .seconds(10)) {
    !bench.isPlugged("meter") && !frame().alarms.contains(.meterSilent)
  }
  rules.never("a pump runs dry with no alarm", forLongerThan: .seconds(40)) {
    isPumping() && frame().flow == 0 && !frame().alarms.contains(.noFlow)
  }

  var raised: Set<Alarm> = []
  rules.always("an alarm is kept until it is sent") {
    let unsent = frame().unsentAlarms
    defer { raised = unsent }
    return unsent.isSuperset(of: raised)
  }

  var wasIdle = true
  rules.always("a power cut loses about a minute of run time at most") {
    let isIdle = frame().run == nil && !isPumping()
    defer { wasIdle = isIdle }
    guard isIdle, !wasIdle else { return true }
    let ran = pumps.map { bench.changes(of: $0) }.flatMap { zip($0, $0.dropFirst()) }
      .reduce(Duration.zero) { $0 + ($1.0.isOn ? $1.1.time - $1.0.time : .zero) }
    return ran - frame().totals.runTimes.reduce(.zero, +) <= .seconds(62) * bench.restartCount
  }
}

/// What `cooler` promises.
func coolerRules<Frame, Event>(
  _ bench: TestBench<Frame, Event>, _ rules: Rules, _ setPoint: @escaping (Frame) -> Double
)
  throws
{
  let air: SHT3x.Simulated = try bench.chip("air")
  let fan: HardwarePWM.Simulated = try bench.chip("fan")

  rules.never("the sensor is dead and the fan is not at full speed", forLongerThan: .seconds(10)) {
    air.fault != nil && fan.fault == nil && fan.duty < 1
  }
  rules.never("all is well and the fan has the wrong speed", forLongerThan: .seconds(15)) {
    let right = min(max((air.celsius - setPoint(bench.frame)) / 10, 0), 1)
    return air.fault == nil && fan.fault == nil && abs(fan.duty - right) > 0.05
  }
  rules.reaches("the fan stands still") { fan.duty == 0 && fan.fault == nil }

  var last = (setPoint: setPoint(bench.frame), since: bench.now, seen: bench.now, restarts: 0)
  rules.always("a set-point that has stood for a minute survives a power cut") {
    let (now, hasRestarted) = (setPoint(bench.frame), bench.restartCount != last.restarts)
    let isLost = hasRestarted && now != last.setPoint && last.seen - last.since > .seconds(61)
    last = (now, now == last.setPoint ? last.since : bench.now, bench.now, bench.restartCount)
    return !isLost
  }
}
