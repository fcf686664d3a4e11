import SprocketSimulation
import SprocketTesting
import Testing

/// An app with one control of each type.
struct Kiln: App {
  enum Mode: String, CaseIterable, Codable {
    case off
    case slow = "slow-fire"
    case fast
  }
  enum Chime: CaseIterable { case done, jammed }

  struct Frame: Equatable, Codable {
    var celsius: Double?
    var target = 20.0
    var cones = 3
    var mode = Mode.off
    var isLit = false
    var label = ""
    var start = TimeOfDay(hour: 6)
    var resets = 0
  }

  enum Event: Equatable, Codable {
    case measured(Double?)
    case target(Double)
    case cones(Int)
    case mode(Mode)
    case light(Bool)
    case label(String)
    case start(TimeOfDay)
    case reset
  }

  let seed = Frame()

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .measured(let celsius): frame.celsius = celsius
    case .target(let celsius): frame.target = celsius
    case .cones(let count): frame.cones = count
    case .mode(let mode): frame.mode = mode
    case .light(let isLit): frame.isLit = isLit
    case .label(let text): frame.label = text
    case .start(let time): frame.start = time
    case .reset:
      frame.resets += 1
      context.emit(Chime.done)
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Output("burner"), model: \.isLit)
    Control.reading("temperature", \.celsius, unit: .celsius)
    Control.reading("hot", { ($0.celsius ?? 0) > 100 }, unit: .problem)
    Control.reading("stage", \.mode)
    Control.number("target", \.target, in: -20...1200, unit: .celsius, event: Event.target)
    Control.number("cones", \.cones, in: 1...10, event: Event.cones)
    Control.choice("mode", \.mode, event: Event.mode)
    Control.switch("lit", \.isLit, event: Event.light)
    Control.text("label", \.label, maxLength: 8, event: Event.label)
    Control.time("start", \.start, event: Event.start)
    Control.button("reset", event: .reset)
    Control.event("chime", activities: Chime.self)
  }
}

@Suite struct ControlTests {
  @Test(arguments: [
    ("target", "21.5", Kiln.Event.target(21.5), "21.5"), ("Target", " +1e2 °C\r\n", .target(100), "100"),
    ("target", "-20", .target(-20), "-20"), ("cones", "7.0", .cones(7), "7"),
    ("mode", "Slow Fire", .mode(.slow), "slow-fire"), ("lit", "ON", .light(true), "on"),
    ("lit", "0", .light(false), "off"), ("label", " Küche ", .label(" Küche "), " Küche "),
    ("label", "", .label(""), ""),
    ("start", "7:30", .start(TimeOfDay(hour: 7, minute: 30)), "07:30:00"), ("reset", "", .reset, "unknown"),
    ("reset", "PRESS", .reset, "unknown"),
  ])
  func anAcceptedValueBecomesOneEvent(name: String, text: String, event: Kiln.Event, shown: String) throws {
    let bench = try TestBench(Kiln())
    bench.setControl(name, to: text)
    #expect(bench.takeEvents() == [event])
    #expect(bench.control(name).description == shown)
  }

  @Test(arguments: [
    ("target", "1200.1", "a number from -20 to 1200 °C"), ("target", "nan", "cannot be 'nan'"),
    ("target", "inf", "cannot be"), ("target", "0x10", "cannot be"), ("target", "21,5", "cannot be"),
    ("target", "1e999", "cannot be"), ("target", "", "needs a value"), ("target", "70 °F", "cannot be"),
    ("cones", "2.5", "a whole number from 1 to 10"), ("mode", "hot", "off, slow-fire or fast"),
    ("lit", "maybe", "on or off"), ("label", "123456789", "cannot hold 9 characters"), ("label", "a\nb", "line break"),
    ("label", "e" + String(repeating: "\u{301}", count: 50), "cannot hold 51"), ("start", "24:00", "06:30"),
    ("reset", "off", "no value"), ("temperature", "3", "is a reading"), ("chime", "done", "is an event"),
    ("target", String(repeating: "0", count: 2000), "too long"),
  ])
  func aRefusedValueIsCountedAndNeverReduced(name: String, text: String, reason: String) throws {
    let bench = try TestBench(Kiln())
    let controls = bench.simulation.loop.controls
    let index = try controls.index(named: name)
    #expect(bench.refusal(ofControl: name, to: text)?.contains(reason) == true)
    #expect(throws: ControlRefusal.self) { try controls.set(index, to: text.utf8) }
    bench.advance(by: .seconds(1))
    #expect(bench.takeEvents().isEmpty)
    #expect(controls.refusalCounts[index] == 1)
    #expect(bench.log.count { $0.contains(reason) } == 1)
  }

  @Test func bytesThatAreNotUTF8AreRefusedAndAFloodOfThemIsLoggedOnceASecond() throws {
    let bench = try TestBench(Kiln())
    let controls = bench.simulation.loop.controls
    let label = try controls.index(named: "label")
    for _ in 0..<30 {
      #expect(throws: ControlRefusal.self) { try controls.set(label, to: [0x4B, 0xFC]) }
      bench.advance(by: .milliseconds(100))
    }
    #expect(controls.refusalCounts[label] == 30)
    #expect(bench.log.count { $0.contains("not UTF-8") } == 3)
  }

  @Test func aReadingIsUnknownUntilThereIsOneAndIsRoundedByItsUnit() throws {
    let bench = try TestBench(Kiln())
    #expect(bench.control("temperature") == .unknown)
    bench.send(.measured(121.503013))
    #expect(bench.control("temperature") == .number(121.5))
    #expect(bench.control("hot") == .flag(true))
    #expect(bench.control("stage") == .text("off"))
    #expect(bench.control("temperature") == 121.5 && bench.control("hot") == true && bench.control("stage") == "off")
    #expect(ControlValue.number(3) == 3 && ControlValue.text("3") != 3)
    bench.send(.measured(.nan))
    #expect(bench.control("temperature") == .unknown)
  }

  @Test func observersHearEachChangeOnceAndEachEventEveryTime() throws {
    let bench = try TestBench(Kiln())
    let controls = bench.simulation.loop.controls
    var heard: [String] = []
    controls.observe { heard.append("\(controls.specs[$0].name) \($1)") }
    for celsius in [20.001, 20.002, 21] { bench.send(.measured(celsius)) }
    bench.setControl("reset")
    bench.setControl("reset")
    #expect(heard == ["temperature 20", "temperature 21", "chime done", "chime done"])
  }

  @Test func changesToDifferentControlsKeepTheirOrderAndTheQueueHasABound() throws {
    let bench = try TestBench(Kiln())
    let controls = bench.simulation.loop.controls
    let (cones, reset) = (try controls.index(named: "cones"), try controls.index(named: "reset"))
    var expected: [Kiln.Event] = []
    while expected.count < 256 {
      #expect(controls.hasRoom == (expected.count < 128))
      let isReset = expected.count % 3 == 2
      try controls.set(isReset ? reset : cones, to: (isReset ? "" : "\(expected.count % 10 + 1)").utf8)
      expected.append(isReset ? .reset : .cones(expected.count % 10 + 1))
    }
    #expect(throws: ControlRefusal.self) { try controls.set(reset, to: []) }
    bench.advance(by: .zero)
    #expect(bench.takeEvents() == expected)
  }

  @Test func aGuardHoldsAgainstAControl() throws {
    let bench = try TestBench(Kiln(), board: .text("format = 1\n[pins.burner]\npin = \"virtual\"\nmax-on = \"2s\""))
    bench.setControl("lit", to: true)
    #expect(bench.isOn("burner"))
    bench.advance(by: .seconds(3))
    #expect(!bench.isOn("burner"))
  }

  @Test func controlsInScopesGetThePrefixAndReachTheirOwnChild() throws {
    struct Event { let (index, inner): (Int, Kiln.Event) }
    let bench = try TestBench<[Kiln.Frame], Event>(seed: [Kiln.Frame(), Kiln.Frame()]) {
      Scope(
        count: 2, of: { _ in Kiln() }, frames: \.self, event: Event.init, prefix: { "kiln\($0)-" },
        matching: { ($0.index, $0.inner) })
    }
    bench.setControl("kiln1-target", to: 900)
    bench.setControl("kiln0-reset")
    #expect(bench.frame.map(\.target) == [20, 900])
    #expect([bench.control("kiln0-target"), bench.control("kiln1-target")] == [.number(20), .number(900)])
    #expect([bench.control("kiln0-chime"), bench.control("kiln1-chime")] == [.text("done"), .unknown])
  }

  @Test func aMistakeInADeclarationKeepsTheAppFromStarting() throws {
    typealias Declared = Control<Double, Double>
    let mistakes: [([Declared], String)] = [
      ([.reading("a-b", { $0 }), .reading("A_b", { $0 })], "declared twice"), ([.reading("", { $0 })], "that name"),
      ([.reading("a\nb", { $0 })], "that name"), ([.reading("a", { $0 }, unit: .problem)], "does not suit"),
      ([.reading("a", { $0 > 0 }, unit: .celsius)], "does not suit"),
      ([.number("a", { $0 }, in: 0...Double.infinity, event: { $0 })], "needs a range"),
      ([.number("a", { $0 }, in: 0...1, step: 0, event: { $0 })], "needs a step"),
      ([.text("a", { "\($0)" }, maxLength: 256, event: { _ in 0 })], "needs a length"),
      ([.choice("a", { $0 }, among: [], event: { $0 })], "0 choices"),
      ([.choice("a", { $0 }, among: [1, 1], event: { $0 })], "the choice '1.0'"),
      ((0...500).map { .reading("n\($0)", { $0 }) }, "up to 500"),
    ]
    for (controls, reason) in mistakes {
      #expect {
        _ = try TestBench<Double, Double>(seed: 0) { for control in controls { control } }
      } throws: {
        "\($0)".contains(reason)
      }
    }
  }

  @Test func aWrongNameFailsTheTestAndOffersTheRightOne() throws {
    let bench = try TestBench(Kiln())
    withKnownIssue {
      bench.setControl("traget", to: 3)
    } matching: {
      "\($0)".contains("did you mean 'target'?")
    }
  }
}
