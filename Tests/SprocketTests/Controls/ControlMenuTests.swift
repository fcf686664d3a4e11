import Sprocket
import SprocketTesting
import Testing

private struct Oven: App {
  enum Mode: CaseIterable { case bake, grill, warm }

  struct Frame {
    var menu: String?
    var celsius: Double? = 20
    var gain = 0.0
    var isLit = false
    var mode = Mode.bake
    var start = TimeOfDay(hour: 23, minute: 59)
    var resets = 0
  }

  typealias Event = @Sendable (inout Frame) -> Void

  let seed = Frame()

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) { event(&frame) }

  var wiring: some Wiring<Frame, Event> {
    Wire<Frame, Event>(ControlMenu(knob: "a", "b", button: "push"), event: { menu in { $0.menu = menu.text } })
    Control<Frame, Event>.reading("heat", \.celsius, unit: .celsius)
    Control<Frame, Event>.number("gain", \.gain, in: 0...0.5, step: 0.1) { gain in { $0.gain = gain } }
    Control<Frame, Event>.switch("lamp", \.isLit) { isLit in { $0.isLit = isLit } }
    Control<Frame, Event>.choice("mode", \.mode) { mode in { $0.mode = mode } }
    Control<Frame, Event>.time("start", \.start) { start in { $0.start = start } }
    Control<Frame, Event>.reading("code", { _ in "1234" }).redacted()
    Control<Frame, Event>.button("reset", event: { $0.resets += 1 })
  }
}

extension TestBench where Frame == Oven.Frame {
  /// `>` and `<` turn the knob by a click, and `.` presses it. Returns what the menu then shows.
  @discardableResult fileprivate func work(_ moves: String) -> String? {
    for move in moves {
      if move == "." { press("push") } else { turn(move == ">" ? ["a", "b"] : ["b", "a"]) }
    }
    return frame.menu
  }

  private func turn(_ pins: [String]) {
    for isOn in [true, false] { for pin in pins { set(pin, to: isOn) } }
  }
}

@Suite struct ControlMenuTests {
  @Test func turningGoesRoundTheControlsAndLeavesOutSecrets() throws {
    let bench = try TestBench(Oven())
    #expect(bench.frame.menu == nil)
    let pages = ["heat\n20 °C", "gain\n0", "lamp\noff", "mode\nbake", "start\n23:59:00", "reset\npress"]
    #expect((0..<7).map { _ in bench.work(">") } == pages + [pages[0]])
    #expect(bench.work("<") == pages[5])
  }

  @Test func aReadingIsKeptUpToDateAndCannotBeChanged() throws {
    let bench = try TestBench(Oven())
    #expect(bench.work("..") == "heat\n20 °C")
    bench.send { $0.celsius = nil }
    #expect(bench.frame.menu == "heat\nunknown")
  }

  @Test func aNumberMovesByItsStepWithinItsRangeAndIsSetByAPress() throws {
    let bench = try TestBench(Oven())
    #expect(bench.work(">>.<<>>>") == "gain\n[0.3]" && bench.frame.gain == 0)
    #expect(bench.work(".") == "gain\n0.3" && bench.frame.gain == 0.3)
    #expect(bench.work(".>>>>.") == "gain\n0.5")
  }

  @Test func aSwitchAChoiceAndATimeAreSet() throws {
    let bench = try TestBench(Oven())
    #expect(bench.work(">>>.>.") == "lamp\non" && bench.frame.isLit)
    #expect(bench.work(">.<.") == "mode\nwarm" && bench.frame.mode == .warm)
    #expect(bench.work(">.>>") == "start\n[01]:59")
    #expect(bench.work(".>") == "start\n01:[00]")
    bench.work(".")
    #expect(bench.frame.start == TimeOfDay(hour: 1))
  }

  @Test func aButtonMustBeConfirmed() throws {
    let bench = try TestBench(Oven())
    #expect(bench.work("<.") == "reset\n[no]")
    #expect(bench.work(".") == "reset\npress" && bench.frame.resets == 0)
    #expect(bench.work(".>.") == "reset\npress" && bench.frame.resets == 1)
  }

  @Test func itClosesWhenLeftAloneAndDropsTheChange() throws {
    let bench = try TestBench(Oven())
    bench.work(">>.>")
    bench.advance(by: .seconds(29))
    #expect(bench.work(">") == "gain\n[0.2]")
    bench.advance(by: .seconds(30))
    #expect(bench.frame.menu == nil && bench.frame.gain == 0)
    #expect(bench.work(".") == "heat\n20 °C")
  }
}
