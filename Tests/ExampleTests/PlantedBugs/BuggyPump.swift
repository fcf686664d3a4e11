import SprocketModbus
import SprocketTesting

@testable import pump

/// A copy of `pump` with a bug planted in it. With none, it behaves as the original does.
struct BuggyPump: App {
  enum Bug: CaseIterable {
    /// Alarms that wait to be sent are not stored, so a power cut loses them.
    case lostAlarm
    /// Run time is counted only when a pump stops, so a power cut loses the whole of a long run.
    case lostRunTime
    /// A low float that was down while the high one was up is taken for broken, and is never trusted again.
    case floatNeverForgiven
    /// A turn is timed by the calendar clock, so it goes on too long when that is set back.
    case turnByTheCalendar
    /// A failed reading leaves the last flow in place, so a meter that has once answered is never missed.
    case staleFlow
    /// A pump starts only on news from a float or the meter, so with a dead meter none takes over when a turn is up.
    case noHandOver
    /// A flag keeps the alarm for no flow from being raised twice in one turn, even if the flow came back between.
    case dryRunAlarmOnce
  }

  struct Frame {
    var pump = Pump.Frame()
    var hasRunDry = false
    var isLowFloatBroken = false
    var clock: (time: LocalTime, readAt: Instant)?
    var turnBegan: Int64?
  }

  enum Event {
    case pump(Pump.Event)
    case clock(WallClock.Event)
  }

  var bug: Bug?
  var settings = Pump.Settings()
  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .clock(let clock): frame.clock = (clock.time, context.now)
    case .pump(let event): reduce(&frame, event, context.now)
    }
  }

  private func reduce(_ frame: inout Frame, _ event: Pump.Event, _ now: Instant) {
    let calendar = frame.clock.map { $0.time.unixSeconds + (now - $0.readAt).components.seconds }
    var isNews = false
    switch event {
    case .lowFloat(let float): (frame.pump.isLowFloatUp, isNews) = (float.isOn, true)
    case .highFloat(let float): (frame.pump.isHighFloatUp, isNews) = (float.isOn, true)
    case .turnIsOver(let pump): if frame.pump.run?.pump == pump { frame.pump.stopPump(at: now) }
    case .second:
      if bug != .lostRunTime { frame.pump.countRunTime(to: now) }
      guard bug == .turnByTheCalendar, let calendar, frame.pump.run != nil else { break }
      frame.turnBegan = frame.turnBegan ?? calendar
      if .seconds(calendar - frame.turnBegan!) >= settings.longestRun { frame.pump.stopPump(at: now) }
    case .meter(let reading):
      isNews = reading.value != nil
      read(reading, into: &frame, at: now)
    case .stored(.saved): frame.pump.set(.totalsUnsaved, false)
    case .stored(.diskFull), .stored(.diskReadOnly), .stored(.writeFailed): frame.pump.set(.totalsUnsaved, true)
    case .stored: break
    case .alarmSent(let alarm): frame.pump.unsentAlarms.remove(alarm)
    }
    if frame.pump.run == nil { (frame.turnBegan, frame.hasRunDry) = (nil, false) }
    if bug == .floatNeverForgiven, frame.pump.isHighFloatUp, !frame.pump.isLowFloatUp {
      frame.isLowFloatBroken = true
    }
    frame.pump.set(.highWater, frame.pump.isHighFloatUp)
    if (frame.pump.isLowFloatUp && !frame.isLowFloatBroken) || frame.pump.isHighFloatUp {
      if bug != .noHandOver || isNews { frame.pump.startPump(at: now) }
    } else {
      frame.pump.stopPump(at: now)
    }
  }

  private func read(_ reading: Modbus.Reading<UInt16>, into frame: inout Frame, at now: Instant) {
    frame.pump.flow = reading.value.map(Int.init) ?? (bug == .staleFlow ? frame.pump.flow : nil)
    frame.pump.meterException = reading.failure?.exceptionCode
    frame.pump.set(.meterSilent, frame.pump.flow == nil && frame.pump.meterException == nil)
    frame.pump.set(.meterRefuses, frame.pump.meterException != nil)
    let isDry = frame.pump.flow == 0 && frame.pump.run.map { now - $0.startedAt >= settings.priming } == true
    guard !(bug == .dryRunAlarmOnce && isDry && frame.hasRunDry) else { return }
    frame.pump.set(.noFlow, isDry)
    if isDry, bug == .dryRunAlarmOnce { frame.hasRunDry = true }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Input("low-float"), event: { .pump(.lowFloat($0)) })
    Wire(Input("high-float"), event: { .pump(.highFloat($0)) })
    for (pump, name) in ["pump-a", "pump-b"].enumerated() {
      Wire(Output(name), model: { $0.pump.run?.pump == pump }, event: { _ in .pump(.turnIsOver(pump: pump)) })
      if bug != .turnByTheCalendar {
        Wire(Deadline(), model: { end(ofTurn: pump, in: $0) }, event: { _ in .pump(.turnIsOver(pump: pump)) })
      }
    }
    if bug == .turnByTheCalendar { Wire(WallClock(), event: Event.clock) }
    Wire(Ticker(every: .seconds(1)), event: { _ in .pump(.second) })
    let flow = Modbus.Point<UInt16>.holding(settings.flowRegister, unit: settings.meterAddress)
    ModbusClient("meter", polling: [Modbus.Poll(flow, every: .seconds(1), event: { Event.pump(.meter($0)) })])
    Wire(Stored("totals"), model: \.pump.totals, event: { .pump(.stored($0)) })
    if bug != .lostAlarm { Wire(Stored("unsent-alarms").savingAtOnce(), model: \.pump.unsentAlarms) }
    Feedback(.each(of: \.pump.unsentAlarms), name: "alarm") { .pump(.alarmSent($0)) }
  }

  private func end(ofTurn pump: Int, in frame: Frame) -> Instant? {
    frame.pump.run.flatMap { $0.pump == pump ? $0.startedAt + settings.longestRun : nil }
  }
}
