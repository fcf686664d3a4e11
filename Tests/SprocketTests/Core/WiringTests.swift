import Glibc
import Sprocket
import SprocketTesting
import Testing

@Suite struct WiringTests {
  @Test(arguments: [true, false]) func theBuilderTakesConditionsLoopsAndGroups(hasAlarm: Bool) throws {
    @WiringBuilder<Int, Never> func bar(_ prefix: String) -> some Wiring<Int, Never> {
      for index in 0..<2 { Wire(Output("\(prefix)\(index)"), model: { $0 > index }) }
    }
    let bench = try TestBench<Int, Never>(seed: 1) {
      if hasAlarm { Wire(Output("alarm"), model: { $0 > 0 }) }
      if hasAlarm { bar("red") } else { bar("green") }
      WireGroup { WireGroup { Wire(Output("deep"), model: { $0 == 0 }) } }
    }
    let expected = hasAlarm ? ["alarm true", "red0 true", "red1 false"] : ["green0 true", "green1 false"]
    #expect(bench.board.pins.map { "\($0.name) \($0.isOn)" } == expected + ["deep false"])
  }

  @Test func aWireCanBringItsOwnTestOfChange() throws {
    let shown = Box<[Double]>([])
    let bench = try rig(20.0, hearing: Never.self) {
      Wire(Witness { shown.value.append($0) }, model: { $0 }, changed: { abs($0 - $1) >= 1 })
    }
    for _ in 0..<5 { bench.change { $0 += 0.5 } }
    #expect(shown.value == [20, 21, 22])
  }

  @Test func twoWiresForOnePinAreRefused() {
    let error = fault {
      try TestBench<Bool, Never>(seed: true) {
        Wire(Output("pump"), model: { $0 })
        Wire(Input("Pump"))
      }
    }
    #expect(
      error == Fault(.configuration, "the app's wiring uses pin 'pump' twice; give each pin and port to one wire"))
  }

  @Test func aWireThatCouldNotClearOrRestoreItsModelIsRefused() {
    struct Frame {
      var port = Serial.Model()
      var total = 0
      var ports = [Serial.Model()]
      let fixed = Serial.Model()
    }
    let wires: [Wire<Frame, Never>] = [
      Wire(Serial("p"), model: { $0.port }), Wire(Serial("p"), model: \.fixed),
      Wire(Serial("p"), model: \.port, changed: !=), Wire(Stored("t"), model: { $0.total }),
      Wire(Stored("t"), model: \.total, changed: !=), Wire(Stored("t"), activities: Int.self),
      Wire(Stored("t"), models: \.ports, at: 0),
    ]
    for wire in wires {
      let error = fault { try TestBench<Frame, Never>(seed: Frame()) { wire } }
      #expect(error?.description.contains("give 'model:' as a key path to a 'var'") == true)
    }
  }

  @Test func detailsThatEqualityPassesOverStillShowInADiff() {
    var (button, knob) = (Button.Event.edgesLost, RotaryEncoder.Event.edgesLost)
    (button.lostCount, knob.lostCount) = (3, 4)
    let plain = (GuardTrip.maxOn, Serial.Status.modemLines, Button.Event.edgesLost, RotaryEncoder.Event.edgesLost)
    let detailed = (GuardTrip.maxOn.on(pin: 2), Serial.Status.modemLines.showing([.cts, .carrier]), button, knob)
    #expect(plain == detailed)
    #expect(
      Fields.differences(from: plain, to: detailed).map(\.new) == [
        "maxOn(pin 2)", "modemLines(cts, carrier)", "edgesLost(3)", "edgesLost(4)",
      ])
  }

  @Test func sizesOutOfRangeAreBroughtIntoIt() throws {
    #expect(Inbox<Int>(capacity: 0).send(1) == .sent && Inbox<Int>(capacity: .max).send(1) == .sent)
    #expect(try TestBench<Int, Never>(seed: 7) { History(depth: .max) }.frame == 7)
  }

  @Test func aDriverMustDeclareWhatItOpens() {
    struct Sneak: Driver {
      func start(_ context: DriverContext) throws { try context.openInputs(["door"]) }
    }
    let error = fault { try TestBench<Void, Never>(seed: ()) { Wire(Sneak()) } }
    #expect(error?.description.contains(#"add .input("door") to its claims"#) == true)
  }

  @Test func aDriverThatFailsMakesOutputsSafeAndEveryDriverIsStopped() throws {
    struct Fragile: Driver {
      let stopped: Box<Bool>
      func render(_ isBroken: Bool, _ context: DriverContext) throws { if isBroken { throw Fault(.other, "snap") } }
      func stop(_ context: DriverContext) { stopped.value = true }
    }
    let stopped = Box(false)
    let bench = try rig(false, hearing: Never.self) {
      Wire(Output("pump"), model: { _ in true })
      Wire(Output("heater"), model: { $0 })
      Wire(Fragile(stopped: stopped), model: { $0 })
    }
    withKnownIssue {
      bench.change { $0 = true }
    } matching: {
      $0.comments.first == "snap"
    }
    #expect(bench.changes(of: "pump") == [.on(at: .zero), .off(at: .zero)])
    #expect(bench.changes(of: "heater") == [.off(at: .zero)])
    #expect(stopped.value && bench.exitStatus == 1)
  }

  @Test func aDriverOfOnesOwnWatchesARealDescriptor() throws {
    struct Pipe: Driver {
      let descriptor: Int32
      var byte: UInt8?
      func start(_ context: DriverContext) throws { try context.watch(descriptor, for: .reading) }
      mutating func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) {
        var next: UInt8 = 0
        if read(descriptor, &next, 1) == 1 { byte = next } else { context.requestStop(status: 3) }
      }
      mutating func nextEvent(_ context: DriverContext) -> UInt8? { byte.take() }
      func stop(_ context: DriverContext) {
        context.unwatch(descriptor)
        close(descriptor)
      }
    }
    var ends: [Int32] = [0, 0]
    try #require(pipe(&ends) == 0 && write(ends[1], "hi", 2) == 2 && close(ends[1]) == 0)
    let program = Program(seed: [UInt8](), wiring: Wire(Pipe(descriptor: ends[0]), event: { $0 })) { frame, byte, _ in
      frame.append(byte)
    }
    #expect(try runOnLinux(program) == 3)
    #expect(program.currentFrame as? [UInt8] == bytes("hi"))
  }

  @Test func aBenchLeavesNothingBehind() throws {
    weak var frame: Box<Int>?
    weak var loop: Loop?
    do {
      let bench = try TestBench<Box<Int>, Never>(seed: Box(0)) {
        Wire(Button("button"))
        Wire(Output("lamp"), model: { $0.value > 0 })
        Wire(Serial("port"))
        Wire(WallClock())
      }
      (frame, loop) = (bench.frame, bench.simulation.loop)
    }
    #expect(frame == nil && loop == nil)
  }

  @Test func logLinesCannotBeForged() throws {
    let bench = try TestBench<Void, String>(seed: ()) { _, text, context in
      context.log.info("got \(text)")
    } wiring: {
    }
    bench.send("x\nerror: \u{1B}[2J\u{9B}\u{202E}é")
    #expect(bench.log == [#"info: got x\nerror: \x1b[2J\u{9b}\u{202e}é"#])
  }
}

@Suite struct LifecycleTests {
  struct Frame {
    var lifecycle = Lifecycle.Model()
    var port = Serial.Model()
    var isPumping = true
  }

  private func bench() throws -> Rig<Frame, Lifecycle.Event> {
    try rig(Frame(), hearing: Lifecycle.Event.self) { frame, event, _ in
      guard event == .stopping else { return }
      frame.port.send("bye")
    } wiring: {
      Wire(Lifecycle(), model: \.lifecycle, event: Step.heard)
      Wire(Serial("port"), model: \.port)
      Wire(Output("pump"), model: \.isPumping)
      Wire(Output("late"), model: \.port.hasCommands)
    }
  }

  @Test func outputsAreSafeBeforeTheAppHearsOfAStopAndItsLastMessageStillLeaves() throws {
    let bench = try bench()
    let trace = bench.trace()
    bench.hangUp()
    bench.stop()
    #expect(bench.takeHeard() == [.started, .hangUp, .stopping])
    #expect(trace.value == ["pump off", #"port -> "bye""#])
    #expect(bench.exitStatus == 0)
  }

  @Test func anAppCanExit() throws {
    let bench = try bench()
    bench.change { $0.lifecycle.exit(status: 42) }
    #expect(bench.exitStatus == 42 && !bench.isOn("pump"))
  }

  @Test func aHangUpThatNobodyListensForStopsTheApp() throws {
    let bench = try listen(to: Button("button"))
    bench.hangUp()
    #expect(bench.exitStatus == 0)
  }
}
