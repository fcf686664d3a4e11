import SprocketTesting
import Testing

@Suite struct ExploreTests {
  /// With the bug, a cancel between arming and "fill" leaves the drain open while the inlet opens.
  struct Tank: App {
    struct Frame {
      var isArmed = false
      var wasCancelled = false
      var isFilling = false
      var isDraining: Bool { wasCancelled }
    }
    enum Event {
      case button(String, Button.Event)
      case console(Serial.Event)
    }

    var hasBug = true
    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      switch event {
      case .button("arm", .pressed): frame = Frame(isArmed: true)
      case .button("cancel", .pressed) where frame.isArmed: (frame.wasCancelled, frame.isFilling) = (true, false)
      case .button("reset", .pressed), .console(.status(.disconnected)): frame = Frame()
      case .console(.received("fill")) where frame.isArmed && (hasBug || !frame.wasCancelled): frame.isFilling = true
      default: break
      }
    }

    var wiring: some Wiring<Frame, Event> {
      for name in ["arm", "cancel", "reset", "idle"] { Wire(Button(name), event: { .button(name, $0) }) }
      Wire(Serial("console", framing: .lines), event: Event.console)
      Wire(Output("inlet"), model: \.isFilling)
      Wire(Output("drain"), model: \.isDraining)
    }
  }

  private func search(_ app: Tank, from seed: Int = 0) -> (found: Counterexample?, failures: [String]) {
    var found: Counterexample?
    let messages = failures {
      found = try explore(seeds: seed..<seed + 100, messages: ["console": ["fill\n", "status\n"]]) {
        try TestBench(app)
      } invariant: {
        !($0.isOn("inlet") && $0.isOn("drain"))
      }
    }
    return (found, messages)
  }

  @Test(arguments: [0, 1000, 2000, 3000, 4000]) func aBugThatNeedsThreeOrderedInputsIsShrunkToThoseThree(seed: Int)
    throws
  {
    let (found, messages) = search(Tank(), from: seed)
    let script = try #require(found?.script)
    let actions = script.split(separator: "\n").map { $0.drop { $0 != " " }.dropFirst() }
    #expect(actions == ["press arm", "press cancel", #"send console "fill\n""#])
    #expect(messages == [found?.description] && found?.reason.hasSuffix("by inlet on") == true)

    let bench = try TestBench(Tank())
    bench.play(script)
    #expect(bench.isOn("inlet") && bench.isOn("drain"))
  }

  @Test func theSameSeedFindsTheSameScriptAndASoundAppPasses() {
    #expect(search(Tank()).found?.script == search(Tank()).found?.script)
    #expect(search(Tank(hasBug: false)).failures.isEmpty)
  }

  @Test func aStateThatLastsOnlyBetweenTwoWritesIsCaught() {
    let messages = failures {
      try explore {
        try TestBench<Bool, Button.Event>(seed: false) { frame, event, _ in
          frame = event == .pressed
        } wiring: {
          Wire(Button("button"), event: { $0 })
          for name in ["a", "b"] { Wire(Output(name), model: { $0 }) }
        }
      } invariant: {
        $0.isOn("a") == $0.isOn("b")
      }
    }
    #expect(messages.map { $0.hasSuffix("replays it:\n0s press button") } == [true])
  }
}
