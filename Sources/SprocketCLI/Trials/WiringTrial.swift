import Sprocket
import SprocketJSON
import SprocketKinds

/// The app behind `sprocket try`. It runs on the real loop, so debouncing and guards are those that an app will have.
final class WiringTrial {
  private struct Line: Encodable {
    let seconds: Double
    let name: String
    let text: String
  }

  private let plan: TrialPlan
  private let wantsJSON: Bool
  private var start: Instant?
  private var shown: [String: String] = [:]
  private var wasRefused: Bool = false

  init(_ plan: TrialPlan, wantsJSON: Bool) {
    (self.plan, self.wantsJSON) = (plan, wantsJSON)
  }

  func run() throws -> Int32 {
    var notes = plan.omissions
    if !plan.pulsed.isEmpty, plan.lead > .seconds(1) {
      notes.append("the guards let the pulse begin in \(plan.lead.written)")
    }
    StandardStream.error.write(notes.map { $0.printable + "\n" }.joined())
    guard !(plan.inputs.isEmpty && plan.sensors.isEmpty && plan.pulsed.isEmpty) else {
      throw Fault(.usage, "there is no input or sensor to show")
    }
    try ThisProcess.guardAgainstCrashes()
    let program = Program(seed: TrialFrame(), wiring: wiring, reduce: reduce)
    let status = try LiveRun.run(PreparedApp(program, wiring: plan.file), Options(logLevel: .warning))
    return status == 0 && wasRefused ? 1 : status
  }

  @WiringBuilder<TrialFrame, TrialEvent> private var wiring: some Wiring<TrialFrame, TrialEvent> {
    for pin in plan.inputs { Wire(Input(pin.name), event: { TrialEvent.input(pin.name, $0) }) }
    for (name, part) in plan.sensors { if let reader = part.reader { reader(name, 0) } }
    for pin in plan.held { Wire(Output(pin.name), model: { (_: TrialFrame) in pin.safe == .on }) }
    for pin in plan.pulsed {
      Wire(
        Output(pin.name), model: { (frame: TrialFrame) in frame.isPulsing != (pin.safe == .on) },
        event: { TrialEvent.trip(pin.name, $0) })
    }
    Wire(Timetable(steps: steps), event: { $0 })
    // A terminal that stalls must not prolong a pulse.
    Wire(Printer(), activities: String.self)
    Wire(Exit(), model: \.lifecycle)
  }

  private var steps: [(time: Duration, event: TrialEvent)] {
    guard !plan.pulsed.isEmpty else { return plan.limit.map { [($0, .timeUp)] } ?? [] }
    let end = plan.lead + plan.length
    return [
      (plan.lead, .pulse(isOn: true)), (end, .pulse(isOn: false)), (max(plan.limit ?? end + .seconds(1), end), .timeUp),
    ]
  }

  private func reduce(_ frame: inout TrialFrame, _ event: TrialEvent, _ context: Context) {
    switch event {
    case .reading(let name, let reading):
      show(name, reading?.asReading.joined(separator: ", ") ?? "has failed", context)
    case .input(let name, let input):
      show(name, input.cause == .loss ? "lost edges" : input.isOn ? "on" : "off", context)
    case .trip(let name, let trip):
      wasRefused = wasRefused || trip != .maxOn
      let keys: [GuardTrip: String] = [.maxOn: "max-on", .offWhen: "off-when"]
      show(name, "is held off by its '\(keys[trip] ?? trip.description)'", context)
    case .pulse(let isOn):
      frame.isPulsing = isOn
      for pin in plan.pulsed { show(pin.name, isOn ? "pulse begins" : "pulse ends", context) }
    case .timeUp:
      frame.lifecycle.exit()
    }
  }

  private func show(_ name: String, _ text: String, _ context: Context) {
    guard shown.updateValue(text, forKey: name) != text else { return }
    start = start ?? context.now
    let elapsed = Instant.zero + (context.now - (start ?? .zero))
    let line = Line(seconds: Double(elapsed.nanoseconds) / 1e9, name: name, text: text)
    context.emit(wantsJSON ? (try? JSON(encoding: line))?.description ?? "" : "\(elapsed) \(name) \(text)")
  }
}

/// Emits events at times after its start. Each wait counts from the event before, so a late one shortens nothing.
private struct Timetable: Driver {
  var steps: [(time: Duration, event: TrialEvent)]
  var pending: TrialEvent?

  func start(_ context: DriverContext) {
    if let first = steps.first { context.setDeadline(context.preciseNow + first.time) }
  }

  mutating func wake(deadline id: Int, _ context: DriverContext) {
    let step = steps.removeFirst()
    pending = step.event
    if let next = steps.first { context.setDeadline(context.preciseNow + (next.time - step.time)) }
  }

  mutating func nextEvent(_ context: DriverContext) -> TrialEvent? {
    pending.take()
  }
}
