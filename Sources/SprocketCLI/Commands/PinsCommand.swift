import Sprocket
import SprocketKinds

extension Command {
  static let pins: Command = Command(
    name: "pins", operands: ["get|set|watch|test", "NAME", "[VALUE]"],
    summary: "try the wiring by name, before there is an app",
    details: """
        get NAME            make the pin an input and print its level
        watch NAME          print its level and each change, until Ctrl-C
        set NAME on|off     drive it until Ctrl-C, and then leave it at its safe level
        test OUTPUT INPUT   with a wire between the two, check that the output really moves

      Levels are logical, and the file's debouncing and guards apply.
      """,
    flags: [.board, Flag("--for", value: "DURATION", help: "stop after this long, such as 2s"), .json],
    choices: ["get", "set", "watch", "test"]
  ) { try PinTrial($0).run() }
}

/// Each verb is a small app on the real loop, so a trial behaves as the user's app will.
private struct PinTrial {
  private struct Frame {
    var isOn: Bool = false
    var heard: Bool = false
    var step: Int = 0
    var lifecycle: Lifecycle.Model = Lifecycle.Model()
  }

  private enum Event {
    case input(Input.Event)
    case tick
    case timeUp
  }

  private struct Reading: Encodable {
    let name: String
    let isOn: Bool
    let cause: String
    let seconds: Double
  }

  private let arguments: Arguments
  private let file: WiringFile
  private let pin: PinSpec
  private let limit: Duration?

  init(_ arguments: Arguments) throws {
    self.arguments = arguments
    let verb = arguments.operands[0]
    guard Command.pins.choices.contains(verb), arguments.operands.count == (verb == "set" || verb == "test" ? 3 : 2)
    else {
      throw Fault(
        .usage, "write 'pins get NAME', 'pins watch NAME', 'pins set NAME on|off' or 'pins test OUTPUT INPUT'")
    }
    limit = try arguments.duration("--for")
    file = try arguments.wiringForTrial()
    pin = try file.pin(named: arguments.operands[1])
  }

  func run() throws -> Int32 {
    switch arguments.operands[0] {
    case "set": try set(arguments.operands[2].folded)
    case "test": try test(against: file.pin(named: arguments.operands[2]))
    case let verb: try read(once: verb == "get")
    }
  }

  private func read(once: Bool) throws -> Int32 {
    var start: Instant?
    return try run(Frame(), wiring: Wire(Input(pin.name), event: Event.input)) { frame, event, context in
      guard case .input(let input) = event else { return }
      start = start ?? context.occurred
      let elapsed = Instant.zero + (context.occurred - (start ?? .zero))
      let level = input.isOn ? "on" : "off"
      if arguments.wantsJSON {
        let reading = Reading(
          name: pin.name, isOn: input.isOn, cause: "\(input.cause)", seconds: Double(elapsed.nanoseconds) / 1e9)
        try? say(json: reading)
      } else {
        say(once ? level : "\(elapsed) \(pin.name) \(input.cause == .loss ? "lost edges" : level)")
      }
      if once { frame.lifecycle.exit() }
    }
  }

  private func set(_ level: String) throws -> Int32 {
    guard level == "on" || level == "off" else { throw Fault(.usage, "a pin can be set 'on' or 'off'") }
    let until = limit.map { "for \($0.written)" } ?? "until Ctrl-C"
    StandardStream.error.write("driving \(pin.title) \(level) \(until)\n")
    return try run(Frame(isOn: level == "on"), wiring: output) { _, _, _ in }
  }

  /// Off, on and off again, each for long enough to get past any dead time and debouncing.
  private func test(against witness: PinSpec) throws -> Int32 {
    let pause =
      (file.plan.pins.map(\.deadTime).max() ?? .zero) + pin.minOff + witness.settlingTime
      + .milliseconds(100)
    let wiring = WireGroup<Frame, Event> {
      output
      Wire(Input(witness.name), event: Event.input)
      Wire(Ticker(every: pause), event: .tick)
    }
    return try run(Frame(), wiring: wiring) { frame, event, _ in
      if case .input(let input) = event { frame.heard = input.isOn }
      guard case .tick = event else { return }
      let (driven, found) = (frame.isOn != pin.isActiveLow, frame.heard != witness.isActiveLow)
      guard driven == found else {
        say(
          "'\(pin.name)' was driven \(driven ? "high" : "low"), but '\(witness.name)' is \(found ? "high" : "low"); check the wire and the pin multiplexer"
        )
        return frame.lifecycle.exit(status: 1)
      }
      frame.step += 1
      frame.isOn = frame.step == 1
      guard frame.step == 3 else { return }
      say("'\(witness.name)' follows '\(pin.name)'")
      frame.lifecycle.exit()
    }
  }

  /// The pin, with whatever it is interlocked with held off.
  @WiringBuilder<Frame, Event> private var output: some Wiring<Frame, Event> {
    Wire(Output(pin.name), model: \.isOn)
    for partner in file.plan.pins where pin.isInterlocked(with: partner) {
      Wire(Output(partner.name), model: { _ in false })
    }
  }

  private func run(
    _ seed: Frame, wiring: some Wiring<Frame, Event>, reduce: @escaping (inout Frame, Event, Context) -> Void
  ) throws -> Int32 {
    let whole = WireGroup<Frame, Event> {
      wiring
      Wire(Exit(), model: \.lifecycle)
      if let limit { Wire(Ticker(every: max(limit, .nanoseconds(1))), event: .timeUp) }
    }
    let program = Program(seed: seed, wiring: whole) { frame, event, context in
      if case .timeUp = event { frame.lifecycle.exit() } else { reduce(&frame, event, context) }
    }
    try ThisProcess.guardAgainstCrashes()
    return try LiveRun.run(PreparedApp(program, wiring: file), Options(logLevel: .warning))
  }
}
