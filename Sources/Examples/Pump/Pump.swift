import Sprocket
import SprocketModbus

/// Empties a sump with two pumps that take turns.
///
/// Either float starts a pump, and the upper one raises an alarm too. The flow meter only watches: whatever it says or
/// fails to say, the floats decide.
@main struct Pump: App {
  struct Frame: Equatable, Codable {
    var isLowFloatUp: Bool = false
    var isHighFloatUp: Bool = false
    var run: Run?
    var totals: Totals = Totals()
    /// Litres a minute. Nil while the meter does not answer.
    var flow: Int?
    /// The exception's code, while the meter refuses to tell.
    var meterException: UInt8?
    var alarms: Set<Alarm> = []
    var unsentAlarms: Set<Alarm> = []
  }

  /// One pump's turn. There is only ever one, so the two cannot run together.
  struct Run: Equatable, Codable {
    let pump: Int
    let startedAt: Instant
    /// Its time up to here is in the totals.
    var countedTo: Instant
  }

  /// What survives a power cut, beside the alarms that have yet to be sent.
  struct Totals: Equatable, Codable {
    var runTimes: [Duration] = [.zero, .zero]
    var nextPump: Int = 0
  }

  enum Event: Codable {
    case lowFloat(Input.Event)
    case highFloat(Input.Event)
    case turnIsOver(pump: Int)
    case second
    case meter(Modbus.Reading<UInt16>)
    case stored(StoredEvent)
    case alarmSent(Alarm)
  }

  struct Settings: Decodable {
    /// Short of the wiring file's `max-on`, which is there in case this code is wrong.
    var longestRun: Duration = .seconds(590)
    /// How long a pump may run before the meter should show a flow.
    var priming: Duration = .seconds(30)
    var meterAddress: UInt8 = 1
    var flowRegister: UInt16 = 0
    /// A program and its arguments. The alarm's text is added as one more.
    var alarmCommand: [String] = ["logger", "--priority", "user.alert", "--"]
  }

  var settings: Settings = Settings()
  var seed: Frame { Frame() }

  func checkSettings(_ check: inout SettingsCheck<Settings>) {
    check.require(\.longestRun, atLeast: .seconds(1))
    check.require(\.alarmCommand, !settings.alarmCommand.isEmpty, fix: "give a program, and then its arguments")
  }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .lowFloat(let float): frame.isLowFloatUp = float.isOn
    case .highFloat(let float): frame.isHighFloatUp = float.isOn
    // Its deadline and its guard can both say so at once, and the second must not end the other pump's turn.
    case .turnIsOver(let pump): if frame.run?.pump == pump { frame.stopPump(at: context.now) }
    case .second: frame.countRunTime(to: context.now)
    case .meter(let reading):
      (frame.flow, frame.meterException) = (reading.value.map(Int.init), reading.failure?.exceptionCode)
      frame.set(.meterSilent, frame.flow == nil && frame.meterException == nil)
      frame.set(.meterRefuses, frame.meterException != nil)
      frame.set(.noFlow, frame.flow == 0 && frame.run.map { context.now - $0.startedAt >= settings.priming } == true)
    case .stored(.saved): frame.set(.totalsUnsaved, false)
    case .stored(.diskFull), .stored(.diskReadOnly), .stored(.writeFailed): frame.set(.totalsUnsaved, true)
    case .stored: break
    case .alarmSent(let alarm): frame.unsentAlarms.remove(alarm)
    }
    frame.set(.highWater, frame.isHighFloatUp)
    if frame.isLowFloatUp || frame.isHighFloatUp {
      frame.startPump(at: context.now)
    } else {
      frame.stopPump(at: context.now)
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Input("low-float"), event: Event.lowFloat)
    Wire(Input("high-float"), event: Event.highFloat)
    for (pump, name) in ["pump-a", "pump-b"].enumerated() {
      // A guard that trips ends the turn too.
      Wire(Output(name), model: { $0.run?.pump == pump }, event: .turnIsOver(pump: pump))
      Wire(
        Deadline(), model: { $0.run.flatMap { $0.pump == pump ? $0.startedAt + settings.longestRun : nil } },
        event: .turnIsOver(pump: pump))
    }
    Wire(Ticker(every: .seconds(1)), event: .second)
    let flow = Modbus.Point<UInt16>.holding(settings.flowRegister, unit: settings.meterAddress)
    ModbusClient("meter", polling: [Modbus.Poll(flow, every: .seconds(1), event: Event.meter)])
    Wire(Stored("totals"), model: \.totals, event: Event.stored)
    Wire(Stored("unsent-alarms").savingAtOnce(), model: \.unsentAlarms)
    Wire(StatusLine(\.summary), model: { $0 })
    Feedback(.each(of: \.unsentAlarms), name: "alarm") { alarm in
      try await alarm.send(through: settings.alarmCommand)
      return .alarmSent(alarm)
    }
  }
}

extension Pump.Totals {
  /// A file that was edited by hand must be refused here, and not trap once a pump starts.
  init(from decoder: any Decoder) throws {
    let fields = try decoder.container(keyedBy: CodingKeys.self)
    runTimes = try fields.decode([Duration].self, forKey: .runTimes)
    nextPump = try fields.decode(Int.self, forKey: .nextPump)
    guard runTimes.count == 2, runTimes.indices.contains(nextPump) else {
      throw DecodingError.dataCorruptedError(forKey: .nextPump, in: fields, debugDescription: "there are two pumps")
    }
  }
}

extension Pump.Frame {
  mutating func startPump(at now: Instant) {
    guard run == nil else { return }
    run = Pump.Run(pump: totals.nextPump, startedAt: now, countedTo: now)
    totals.nextPump = 1 - totals.nextPump
  }

  mutating func stopPump(at now: Instant) {
    countRunTime(to: now)
    run = nil
  }

  mutating func countRunTime(to now: Instant) {
    guard let run else { return }
    totals.runTimes[run.pump] += now - run.countedTo
    self.run?.countedTo = now
  }

  /// An alarm is sent when it begins, even if it has ended by the time that it can be.
  mutating func set(_ alarm: Alarm, _ isOn: Bool) {
    guard isOn != alarms.contains(alarm) else { return }
    alarms.formSymmetricDifference([alarm])
    if isOn { unsentAlarms.insert(alarm) }
  }

  fileprivate var summary: String {
    let hours = totals.runTimes.map { "\(Double($0.components.seconds / 36) / 100) h" }.joined(separator: " and ")
    let parts = [
      run.map { "pump \($0.pump == 0 ? "a" : "b") is on" } ?? "idle", flow.map { "\($0) l/min" },
      meterException.map { "\(Modbus.Failure.exception($0))" }, "run \(hours)",
    ]
    return (parts.compactMap { $0 } + alarms.map(\.rawValue).sorted()).joined(separator: "; ")
  }
}
