import SprocketSimulation
import SprocketTesting
import Testing

@testable import SprocketPanel

private struct Oven: App {
  enum Mode: String, CaseIterable { case bake, grill, off }
  struct Frame {
    var celsius = 20.0
    var isLit = false
    var mode = Mode.bake
    var dish = ""
    var start = TimeOfDay(hour: 6)
    var beeps = 0
    var isSwitchOn = false
  }
  struct Event { let change: @Sendable (inout Frame) -> Void }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) { event.change(&frame) }

  var wiring: some Wiring<Frame, Event> {
    Wire(Input("light"), event: { input in Event { $0.isSwitchOn = input.isOn } })
    Control.reading("beeps", \.beeps)
    Control.number("set point", \.celsius, in: 5...35, unit: .celsius, event: { new in Event { $0.celsius = new } })
    Control.switch("light", \.isLit, event: { new in Event { $0.isLit = new } })
    Control.choice("mode", \.mode, event: { new in Event { $0.mode = new } })
    Control.text("dish", \.dish, maxLength: 8, event: { new in Event { $0.dish = new } })
    Control.time("start", \.start, event: { new in Event { $0.start = new } })
    Control.button("beep", event: Event { $0.beeps += 1 })
  }
}

/// Controls in scripts, in the panel and under `explore`.
@Suite struct SimulatedControlTests {
  private let bench: TestBench<Oven.Frame, Oven.Event>

  init() throws { bench = try TestBench(Oven()) }

  @Test func aScriptSetsEachKindOfControl() {
    bench.play(
      #"""
      0s set set-point 21.5 °C
      0s set MODE off
      0s set dish "a # b"
      0s set start 07:30
      0s press beep
      0s set beep
      0s set light "on"
      """#)
    bench.expect { ($0.celsius, $0.mode, $0.dish, $0.beeps) = (21.5, .off, "a # b", 2) }
    #expect(bench.frame.start == TimeOfDay(hour: 7, minute: 30) && bench.frame.isLit && !bench.frame.isSwitchOn)
    bench.play("0s set light on")
    #expect(bench.frame.isSwitchOn)
  }

  @Test func aValueThatWouldBeRefusedIsReportedBeforeAnythingIsPlayed() {
    let lines = failures {
      bench.play("0s press beep\n1s set set-point 99\n2s set beeps 1\n3s set set-pont 9\n4s press mode")
    }
    #expect(
      lines.first?.split(separator: "\n") == [
        "<script>:2: 'set point' cannot be '99'; it takes a number from 5 to 35 °C",
        "<script>:3: 'beeps' is a reading, and cannot be set",
        "<script>:4: the app has no control called 'set-pont'; did you mean 'set point'?",
        "<script>:5: write set INPUT on, or set INPUT off, or set CONTROL VALUE",
      ])
    #expect(bench.frame.beeps == 0)
  }

  @Test func thePanelShowsEveryControlAndChangesTheSettableOnes() {
    let run = PacedRun(bench.simulation, host: SimulatedPoller())
    let panel = Panel(title: "oven", run: run, log: RecentLog(), terminal: FakeScreen())
    func type(_ text: String) -> [String] {
      for key in Key.decode(bytes(text)) {
        panel.handle(key)
        bench.advance(by: .zero)
      }
      return panel.layout.lines.map { $0.text(width: 80, inColour: false).split(separator: " ").joined(separator: " ") }
    }
    #expect(type("\t\r\t]]][").contains("› set point 20.2 °C a number from 5 to 35 °C"))
    #expect(type("\r-4q\u{7F}").contains("› set point 20.2 °C → -4▏"))
    #expect(type("\r").contains("'set point' cannot be '-4'; it takes a number from 5 to 35 °C"))
    #expect(type("\r35\r]\t\r\t\r\t\rpie\r\rno\u{1B}\t\r7:30\r\t  ").contains("beeps 2"))
    bench.expect { ($0.celsius, $0.isLit, $0.mode, $0.dish) = (35, true, .grill, "pie") }
    #expect(bench.frame.start == TimeOfDay(hour: 7, minute: 30) && bench.exitStatus == nil)
  }

  @Test func exploreMovesEveryControlWithinItsRangeAndItsScriptReplays() throws {
    func isAllMoved(_ frame: Oven.Frame) -> Bool {
      frame.celsius != 20 && frame.isLit && frame.mode != .bake && !frame.dish.isEmpty && frame.start.hour != 6
        && frame.beeps > 0
    }
    try explore(with: .controls, effort: 0.1) {
      try TestBench(Oven())
    } rules: { bench, rules in
      rules.always("nothing is refused") { bench.log.isEmpty && (5...35).contains(bench.frame.celsius) }
      for end in [5.0, 35] { rules.reaches("a set point of \(end)") { bench.frame.celsius == end } }
      rules.reaches("the longest text") { bench.frame.dish.count == 8 }
    }
    var found: Counterexample?
    _ = failures {
      found = try explore {
        try TestBench(Oven())
      } rules: { bench, rules in
        rules.always("something has not moved") { !isAllMoved(bench.frame) }
      }.counterexample
    }
    let script = try #require(found?.script)
    bench.play(script)
    #expect(isAllMoved(bench.frame) && script.split(separator: "\n").count == 6)
  }
}
