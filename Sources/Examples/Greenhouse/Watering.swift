import Sprocket
import SprocketParts

/// Waters each dry zone in turn, and stops for good if the flow meter disagrees with the pump.
struct Watering: Component {
  enum LockOut: String, Codable { case noFlow, leak }
  enum Phase: Comparable, Codable { case opening, pumping, closing, resting }

  /// What survives a power cut. It is one value, so the alarm cannot be saved as rung without the work that it caused.
  struct Plan: Equatable, Codable {
    var alarm: WeeklyAlarm = WeeklyAlarm(at: TimeOfDay(hour: 6))
    var isDue: Bool = false
    var turns: [Turn] = []
    var lockOut: LockOut?
  }

  struct Turn: Equatable, Codable {
    let zone: Int
    var timeLeft: Duration
  }

  /// What is being done to the one zone whose turn it is.
  struct Step: Equatable, Codable {
    let zone: Int
    let phase: Phase
    let end: Instant

    var openZone: Int? { phase == .resting ? nil : zone }
  }

  struct Frame: Equatable, Codable {
    var plan: Plan = Plan()
    var clock: LocalTime?
    var step: Step?
    var zones: [Zone.Frame] = Array(repeating: Zone.Frame(), count: 4)
    var hasReadSoil: Bool = false
    var isUnsaved: Bool = false
    var litres: Double = 0
    var litresPerMinute: Double = 0
    /// What has flowed in this step, or since the last one.
    var recentLitres: Double = 0
  }

  enum Event: Codable {
    case clock(WallClock.Event)
    case soil(ADS1115.Event)
    case flow(PulseCounter.Event)
    case stored(StoredEvent)
    case stepEnded
    case zone(Int, Zone.Event)
    case start(TimeOfDay)
    case day(Weekday, Bool)
    case waterNow, stop, reset
  }

  /// The pump runs in steps of this length. After each, the flow is checked and the time that is left is saved.
  static let pumpingStep: Duration = .seconds(15)

  let pulsesPerLitre: Double

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .clock(let clock):
      frame.clock = clock.time
      // A drip of up to 3 litres an hour is not a leak.
      if frame.step == nil { frame.recentLitres = max(frame.recentLitres - 0.05, 0) }
    case .soil(let soil):
      frame.hasReadSoil = true
      for index in frame.zones.indices { frame.zones[index].volts = soil.reading?[index] }
    case .flow(let pulses):
      frame.litres += Double(pulses.count) / pulsesPerLitre
      frame.recentLitres += Double(pulses.count) / pulsesPerLitre
      frame.litresPerMinute = pulses.rate * 60 / pulsesPerLitre
      if frame.step == nil, frame.recentLitres > 2 { frame.plan.lockOut = .leak }
    case .stored(let news): frame.isUnsaved = [.diskFull, .diskReadOnly, .writeFailed].contains(news)
    case .stepEnded: frame.endStep(at: context.now)
    case .start(let time): frame.plan.alarm.time = time
    case .day(let day, let isOn): frame.plan.alarm[day] = isOn
    case .waterNow: if frame.plan.turns.isEmpty { frame.plan.isDue = true }
    case .stop:
      (frame.plan.isDue, frame.plan.turns) = (false, [])
      if let step = frame.step, step.phase < .closing { frame.begin(.closing, in: step.zone, at: context.now) }
    case .reset: if frame.plan.lockOut != nil { (frame.plan.lockOut, frame.recentLitres) = (nil, 0) }
    case .zone: break
    }
    // After a change of the schedule too, so that the alarm is never stored without knowing the time.
    if let clock = frame.clock, frame.plan.alarm.ringIfDue(at: clock) { frame.plan.isDue = true }
    if frame.step == nil, frame.plan.lockOut == nil { frame.beginNextTurn(at: context.now) }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(WallClock(everyMinute: true), event: Event.clock)
    Wire(ADS1115("soil", channels: [0, 1, 2, 3], every: .seconds(60)), event: Event.soil)
    Wire(PulseCounter("flow-meter", every: .seconds(5)), event: Event.flow)
    Wire(Deadline(), model: \.step?.end, event: .stepEnded)
    for zone in 0..<4 { Wire(Output("zone\(zone + 1)"), model: { $0.step?.openZone == zone }) }
    Wire(Output("pump"), model: { $0.step?.phase == .pumping })
    Wire(Stored("plan").savingAtOnce(), model: \.plan, event: Event.stored)
    Wire(Stored("litres"), model: \.litres)
    Control.button("water-now", event: .waterNow)
    Control.button("stop-watering", event: .stop)
    Control.reading("watering", { $0.step.map { "zone \($0.zone + 1)" } ?? "idle" })
    Control.reading("flow", \.litresPerMinute, unit: .litresPerMinute)
    Control.reading("water-used", \.litres, unit: .litresUsed)
    Control.time("start", \.plan.alarm.time, event: Event.start)
    for day in Weekday.allCases { Control.switch(day.rawValue, { $0.plan.alarm[day] }, event: { .day(day, $0) }) }
    Scope(count: 4, of: { _ in Zone() }, frames: \.zones, event: Event.zone, prefix: { "zone\($0 + 1)-" })
  }
}

extension Watering.Frame {
  fileprivate mutating func beginNextTurn(at now: Instant) {
    if plan.isDue, plan.turns.isEmpty, hasReadSoil {
      plan.isDue = false
      plan.turns = zones.indices.filter { zones[$0].needsWater }
        .map { Watering.Turn(zone: $0, timeLeft: .seconds(60) * zones[$0].choices.minutes) }
    }
    if let turn = plan.turns.first { begin(.opening, in: turn.zone, at: now) }
  }

  fileprivate mutating func endStep(at now: Instant) {
    guard let ended = step.take(), ended.phase != .resting else { return }
    // The valve shuts even if its zone is next again, so that its guard's `max-on` starts afresh.
    guard ended.phase != .closing else { return begin(.resting, in: ended.zone, at: now) }
    if ended.phase == .pumping, recentLitres < 0.2 {
      plan.lockOut = .noFlow
    } else if ended.phase == .pumping, !plan.turns.isEmpty {
      plan.turns[0].timeLeft -= Watering.pumpingStep
      plan.turns.removeAll { $0.timeLeft <= .zero }
    }
    begin(plan.lockOut == nil && plan.turns.first?.zone == ended.zone ? .pumping : .closing, in: ended.zone, at: now)
  }

  /// A valve opens before the pump starts, and stays open after it until the water has stopped.
  fileprivate mutating func begin(_ phase: Watering.Phase, in zone: Int, at now: Instant) {
    let length: Duration = phase == .pumping ? Watering.pumpingStep : .seconds(phase == .closing ? 10 : 2)
    (step, recentLitres) = (Watering.Step(zone: zone, phase: phase, end: now + length), 0)
  }
}
