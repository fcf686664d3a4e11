import SprocketTesting
import Testing

private struct Porch: App {
  enum Bell: CustomStringConvertible {
    case rung(Int)
    case broken
    var description: String { "a bell" }
  }
  struct Frame {
    var litAt: Instant?
    var isLit = false
    var isMorning = false
  }
  enum Event {
    case button(Button.Event)
    case due
    case bell(Bell)
    case clock(WallClock.Event)
    case unused
  }

  var delay = Duration.seconds(2)
  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .button(.pressed): frame.litAt = frame.litAt ?? context.now + delay
    case .due: frame.isLit = true
    case .clock(let clock) where clock.cause == .alarm: frame.isMorning = true
    default: break
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Button("button"), event: Event.button)
    Wire(Deadline(), model: \.litAt, event: { _ in .due })
    Wire(Input("bell"), event: { _ in .bell(.rung(1)) })
    Wire(WallClock(daily: [TimeOfDay(hour: 6)], grace: .seconds(1)), event: Event.clock)
    Wire(Output("lamp"), model: \.isLit)
    Wire(Output("siren"), model: { _ in false })
    Wire(HardwarePWM("dimmer"), model: { _ in 0.5 })
  }
}

/// The rules of `explore`, and its report.
@Suite struct ExploreRuleTests {
  private typealias Bench = TestBench<Porch.Frame, Porch.Event>

  private func search(
    _ porch: Porch = Porch(), with disturbances: Disturbances = .all, sparing: [String] = [],
    rules: (Bench, Rules) -> Void
  ) -> (report: Exploration?, failures: [String]) {
    let wiring = pins([
      "button": "", "bell": "", "lamp": "max-on = \"1min\"",
      "siren": "[pwm.dimmer]\npin = \"virtual\"\nfrequency = \"1kHz\"",
    ])
    var report: Exploration?
    let messages = failures {
      report = try explore(with: disturbances, sparing: sparing, effort: 0.1) {
        try TestBench(porch, board: wiring)
      } rules: {
        rules($0, $1)
      }
    }
    return (report, messages)
  }

  @Test func itSaysWhatItNeverReachedAndWhichGuardsTripped() throws {
    let (found, messages) = search { bench, rules in rules.reaches("the lamp is on") { bench.isOn("lamp") } }
    let report = try #require(found)
    #expect(messages == [] && report.runCount == 50 && report.reached["the lamp is on", default: 0] > 0)
    #expect(report.unchangedOutputs == ["dimmer", "siren"] && report.trippedGuards == ["lamp max-on"])
    #expect(report.unsentEvents == ["bell.broken", "unused"])
    #expect(
      report.description.hasSuffix("  events never sent: bell.broken, unused\n  guards that tripped: lamp max-on"))
  }

  @Test func aConditionOrACauseThatIsNeverReachedFailsTheTest() {
    let (report, messages) = search(sparing: ["Button"]) { bench, rules in
      rules.reaches("the lamp is on") { bench.isOn("lamp") }
      rules.whenever("a press", within: .seconds(1), { bench.isOn("button") }, then: { false })
    }
    #expect(messages.map { $0.hasPrefix("explore never reached 'a press', 'the lamp is on'.") } == [true])
    #expect(report?.unchangedOutputs.contains("lamp") == true)
  }

  @Test(arguments: [(2000, true), (2001, false)]) func anEffectMustFollowItsCauseInTime(delay: Int, isInTime: Bool) {
    let (report, _) = search(Porch(delay: ms(delay)), with: .inputs) { bench, rules in
      rules.whenever(
        "a press lights it", within: .seconds(2), { bench.frame.litAt != nil }, then: { bench.frame.isLit })
    }
    #expect(report != nil && (report?.counterexample == nil) == isInTime)
    guard let found = report?.counterexample else { return }
    #expect(
      found.description == """
        the rule 'a press lights it' is broken: its cause came at 0s, and its effect did not follow within 2s
        This script, shrunk from seed 0, replays it:
        0s press button
        3s end
        """)
  }

  @Test func anEffectIsStillOwedAfterAPowerCutAndItsTimeStartsAgain() throws {
    let bench = try TestBench(Porch())
    func play(_ script: String) -> [String] {
      failures {
        bench.play(script) { rules in
          rules.whenever("lit", within: .seconds(3), { bench.frame.litAt != nil }, then: { bench.frame.isLit })
        }
      }
    }
    #expect(play("0s press button\n1s cut power for 1h\n3604s end") == [])
    #expect(play("0s press button\n1s cut power\n6s end").count == 1)
  }

  @Test func itSetsTheClockToBringOnADailyAlarm() {
    let (report, messages) = search { bench, rules in rules.always("it is night") { !bench.frame.isMorning } }
    #expect(messages.count == 1 && report?.counterexample?.script.contains(" clock +") == true)
    #expect(
      search(with: .inputs) { bench, rules in rules.always("it is night") { !bench.frame.isMorning } }.failures == [])
  }

  @Test func aNameThatCannotBeSparedIsRefused() {
    #expect(
      fault {
        try explore(sparing: ["buton"]) {
          try TestBench(Porch())
        } rules: { _, _ in
        }
      }?.description
        == "there is no 'buton' to spare; explore can touch 'bell', 'button'")
  }
}
