import SprocketParts
import SprocketTesting
import Testing

/// A world that a test writes as a closure.
private struct Scene: World {
  enum Trouble: String, CaseIterable { case leak }

  var interval = Duration.seconds(1)
  var faults: Set<Trouble> = []
  var level = 0.0
  var steps = 0
  let act: (inout Scene, WorldContext) throws -> Void

  mutating func step(_ board: WorldContext) throws {
    steps += 1
    try act(&self, board)
  }
}

private struct Plant: App {
  struct Frame {
    var isFull = false
    var pulses = 0
    var celsius: Double?
    var starts = 0
    var lines: [[UInt8]] = []
    var console = Serial.Model()
    var clock: LocalTime?
  }
  enum Event {
    case full(Input.Event)
    case flow(PulseCounter.Event)
    case air(SHT3x.Event)
    case console(Serial.Event)
    case stored(StoredEvent)
    case clock(WallClock.Event)
    case life(Lifecycle.Event)
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .full(let full): frame.isFull = full.isOn
    case .flow(let flow): frame.pulses += flow.count
    case .air(let air): frame.celsius = air.reading?.celsius.rounded()
    case .console(.received(let line)):
      frame.lines.append(line)
      frame.console.send("ok\n")
    case .clock(let clock): frame.clock = clock.time
    case .life(.started): frame.starts += 1
    case .life(.stopping): frame.console.send("bye")
    default: break
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Input("full"), event: Event.full)
    Wire(PulseCounter("flow"), event: Event.flow)
    Wire(SHT3x("air", every: .seconds(1)), event: Event.air)
    Wire(Serial("console", framing: .lines), model: \.console, event: Event.console)
    Wire(Output("inlet"), model: { !$0.isFull })
    Wire(HardwarePWM("fan"), model: { _ in 0.25 })
    Wire(Stored("starts"), model: \.starts, event: Event.stored)
    Wire(WallClock(), event: Event.clock)
    Wire(Lifecycle(), event: Event.life)
  }
}

@Suite struct WorldTests {
  private func start(
    every interval: Duration = .seconds(1), _ act: @escaping (inout Scene, WorldContext) throws -> Void
  )
    throws -> TestBench<Plant.Frame, Plant.Event>
  {
    try TestBench(Plant(), in: Scene(interval: interval, act: act))
  }

  @Test func theFirstStepComesBeforeTheAppStarts() throws {
    let bench = try start { $1.set("full", to: true) }
    #expect(
      bench.takeEvents().contains { if case .full(Input.Event(isOn: true, cause: .start)) = $0 { true } else { false } }
    )
    #expect(try bench.world(Scene.self).steps == 1)
  }

  @Test func aDutyIsThePartOfTheStepThatAnOutputWasOn() throws {
    let seen = Box<[Double]>([])
    let bench = try start { _, board in seen.value += [board.duty("INLET"), board.duty("fan")] }
    bench.play("250ms set full on\n1500ms set full off\n3s end")
    #expect(seen.value == [0, 0, 0.25, 0.25, 0.5, 0.25, 1, 0.25])
  }

  @Test(arguments: [0.3, 7.5, 450]) func pulsesAddUpToTheirRateThoughItKeepsChanging(rate: Double) throws {
    let bench = try start { scene, board in
      let now = scene.steps > 90 ? 0 : rate * Double(scene.steps % 3)
      scene.level += now
      board.pulse("flow", perSecond: now)
    }
    bench.advance(by: .seconds(95))
    #expect(abs(Double(bench.frame.pulses) - (try bench.world(Scene.self).level)) <= 1 && bench.frame.pulses > 20)
    #expect(!bench.isOn("flow"))
  }

  @Test func whatIsSetByHandStaysUntilItIsReleased() throws {
    let bench = try start { _, board in
      board.set("full", to: false)
      let air = try board.chip("air", as: SHT3x.Simulated.self)
      (air.celsius, air.fault) = (5, nil)
    }
    bench.play("0s set full on\n0s send air \"celsius 30\"\n5s end")
    #expect(bench.frame.isFull && bench.frame.celsius == 30)
    bench.unplug("air")
    bench.advance(by: .seconds(5))
    #expect(bench.frame.celsius == nil)
    bench.play("0s release full\n0s release air\n10s end")
    #expect(!bench.frame.isFull && bench.frame.celsius == 5)
  }

  @Test func aPressGivesTheInputBack() throws {
    let bench = try start { $1.set("full", to: $0.steps > 2) }
    bench.press("full")
    bench.advance(by: .seconds(3))
    #expect(bench.frame.isFull)
  }

  @Test func aFaultIsSwitchedByATestOrAScript() throws {
    let bench = try start { $1.set("full", to: $0.faults.contains(.leak)) }
    bench.setFault("leak", to: true)
    bench.play("2500ms fault LEAK off\n5s end")
    bench.changeWorld(Scene.self) { $0.faults = [.leak] }
    bench.advance(by: .seconds(1))
    bench.expect("full", changes: [.on(at: .seconds(1)), .off(at: .seconds(3)), .on(at: .seconds(6))])
    #expect(failures { bench.setFault("lek", to: true) } == ["the world has no fault called 'lek'; it has 'leak'"])
  }

  @Test func aWorldTalksAtTheFarEndOfAPort() throws {
    let heard = Box<[[UInt8]]>([])
    let bench = try start { scene, board in
      heard.value.append(board.received(on: "console"))
      if scene.steps == 2 { board.send("hello\n", to: "console") }
      board.set("console", plugged: scene.steps < 4)
    }
    bench.advance(by: .seconds(3))
    #expect(heard.value == [[], [], bytes("ok\n"), []])
    #expect(bench.frame.lines == [bytes("hello")])
    #expect(!bench.isPlugged("console"))
  }

  @Test func theWorldsTimeDoesNotJumpWithTheBoardsClock() throws {
    let time = Box("")
    let bench = try start(every: .seconds(60)) { _, board in time.value = "\(board.time)" }
    bench.play("0s clock -2 h\n1min end")
    #expect(time.value == "2030-01-01T00:01:00+00:00" && bench.frame.clock?.description == "2029-12-31T22:00:00+00:00")
  }

  @Test func theWorldGoesOnThroughAPowerCutAndTheAppStartsFromWhatItStored() throws {
    let bench = try start { scene, board in
      scene.level += (board.duty("inlet") + board.duty("fan")) * board.seconds
    }
    bench.feed("console", "hello\n")
    bench.play("4s cut power for 10s\n18s end")
    #expect(try bench.world(Scene.self).level == 8 * 1.25)
    #expect(bench.frame.starts == 2 && bench.frame.lines == [] && bench.frame.celsius == 20 && bench.exitStatus == nil)
    #expect(bench.transmitted("console") == "ok\n", "a board with no power says no goodbye")
    bench.cutPower(for: .zero)
    #expect(bench.frame.starts == 3 && bench.isOn("inlet") && bench.duty("fan") == 0.25)
  }

  @Test func theWorldGoesOnWhileTheAppIsStalled() throws {
    let bench = try start { _, _ in }
    bench.stall { bench.advance(by: .seconds(5)) }
    #expect(try bench.world(Scene.self).steps == 6)
  }

  @Test func aMistakeInAWorldNamesTheWorldAndTheRightNames() {
    func problem(_ act: @escaping (WorldContext) throws -> Void) -> String? {
      fault { try start { try act($1) } }?.description.split(separator: ": ", maxSplits: 1).last.map(String.init)
    }
    #expect(
      fault { try start { $1.set("inlet", to: true) } }?.description
        == "the world Scene failed at 0s: the app has no input called 'inlet'; it has 'full', 'flow'")
    #expect(
      problem { _ = $0.duty("full") } == "the app has no output or PWM channel called 'full'; it has 'inlet', 'fan'")
    #expect(problem { $0.pulse("flow", perSecond: .nan) } == "'flow' was given nan pulses a second; give 0 to 100,000")
    #expect(problem { _ = try $0.chip("air", as: BH1750.Simulated.self) }?.hasPrefix("'air' has the model") == true)
  }

  @Test func aWorldsNumbersAreThoseThatItStores() {
    #expect(Scene(level: 2.5, steps: 3) { _, _ in }.numbers == ["level": 2.5, "steps": 3])
  }

  @Test func badLinesAboutAWorldAreReported() throws {
    let bench = try TestBench(Plant())
    #expect(
      failures { bench.play("0s fault leak on\n0s clock 1h\n0s cut\n0s release inlet\nbefore cut power") }.first?
        .split(separator: "\n") == [
          "<script>:1: this simulation has no world; docs/testing.md shows how to add one",
          "<script>:2: write clock +1h, or clock -1h", "<script>:3: write cut power, or cut power for 10s",
          "<script>:4: the app has no input or part called 'inlet'; it has 'full', 'flow', 'air', 'fan'",
          "<script>:5: the power cannot be cut before the start; give a time",
        ])
  }
}
