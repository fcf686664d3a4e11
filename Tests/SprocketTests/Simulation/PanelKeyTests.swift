import SprocketParts
import SprocketSimulation
import SprocketTesting
import Testing

@testable import SprocketPanel

private struct Glasshouse: App {
  struct Zone {
    var isOpen = false
    var moisture = 0.1 + 0.2
    var litres = 0
    var limits = (low: 1, high: 2)
  }
  struct Frame {
    var ticks = 0
    var zones = Array(repeating: Zone(), count: 4)
    var hours = Array(0..<39)
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Int, _ context: Context) { frame.ticks += event }

  var wiring: some Wiring<Frame, Int> {
    Wire(Input("door"), event: { _ in 0 })
    for zone in 0..<12 { Wire(Output("valve\(zone)"), model: { _ in zone == 1 }) }
    Wire(Serial("meter"))
    Wire(Ticker(every: .milliseconds(100)), event: { _ in 1 })
  }
}

private struct Weather: World {
  enum Trouble: String, CaseIterable { case frost, gale }
  var faults: Set<Trouble> = []
  var celsius = 0.0

  mutating func step(_ board: WorldContext) {
    celsius += board.seconds
    board.set("door", to: faults.contains(.gale))
  }
}

final class FakeScreen: Terminal {
  let descriptor: Int32 = -1
  var size = (columns: 80, rows: 24)
  let showsColour = false
  func read() -> [UInt8]? { nil }
  func write(_ text: String) {}
}

/// The panel on an 80 by 24 screen, with a host whose time the test moves.
@Suite struct PanelKeyTests {
  private let bench: TestBench<Glasshouse.Frame, Int>
  private let host = SimulatedPoller()
  private let screen = FakeScreen()
  private let run: PacedRun
  private let panel: Panel

  init() throws {
    bench = try TestBench(Glasshouse(), in: Weather())
    run = PacedRun(bench.simulation, host: host)
    panel = Panel(title: "glasshouse", run: run, log: RecentLog(), terminal: screen)
  }

  private var lines: [String] {
    panel.redraw()
    return panel.layout.lines.map { $0.text(width: screen.size.columns, inColour: false) }
  }

  private var selected: String { lines.first { $0.hasPrefix(" ›") }?.dropFirst(2).trimmed ?? "" }

  private func type(_ text: String) { for key in Key.decode(bytes(text)) { panel.handle(key) } }
  private func press(_ keys: Key...) { for key in keys { panel.handle(key) } }

  private func wait(_ duration: Duration) throws {
    host.advance(to: host.now + duration)
    while bench.now < run.pace.simulatedTime(at: host.now) { try run.turn() }
    try run.turn()
  }

  @Test func timePausesStepsAndRunsFasterAndNoDeadlineIsSkipped() throws {
    try wait(.seconds(1))
    type("p")
    try wait(.seconds(5))
    #expect(bench.frame.ticks == 10 && lines[0].contains("1.0 s  paused"))
    type("ss")
    try wait(.seconds(5))
    #expect(bench.frame.ticks == 12)
    type("+++-p")
    try wait(.seconds(2))
    #expect(bench.frame.ticks == 1212 && lines[0].contains("121.2 s  ×60 "))
  }

  @Test func aLetterSwitchesAFaultAndTheWorldsNumbersShow() throws {
    type("ob")
    try wait(.seconds(2))
    #expect(try bench.world(Weather.self).faults == [.gale] && bench.isOn("door"))
    #expect(lines.contains("   b ● gale") && lines.contains { $0.hasPrefix("     celsius  2.0") })
    press(.enter)
    try wait(.seconds(2))
    #expect(!bench.isOn("door") && selected.hasSuffix("held"))
    press(.release)
    try wait(.seconds(1))
    #expect(bench.isOn("door"))
  }

  @Test func everyValueOfAFrameOfSixtyCanBeReached() {
    #expect(Fields.leaves(of: bench.frame).count == 60)
    var seen: Set<String> = []
    for _ in 0..<100 {
      press(.right)
      if case .field(let path) = panel.state.selection, !selected.isEmpty { seen.insert(path) }
      #expect(lines.count == 24 && lines.allSatisfy { $0.count <= 80 })
      press(.next)
    }
    #expect(seen.isSuperset(of: Fields.leaves(of: bench.frame).map(\.path)))
  }

  @Test func groupsAndSectionsFoldToARowThatStillShowsTheirValues() {
    press(.end, .previous)
    #expect(selected == "▸ [3]  isOpen false  moisture 0.3  litres 0  limits.low 1  limits.high 2")
    press(.left)
    #expect(selected.hasPrefix("▸ zones  [0].isOpen false"))
    press(.left)
    #expect(selected == "▸ Frame")
    press(.right)
    #expect(selected == "ticks  0")
    type("z")
    #expect(lines.count { $0.contains("▸") } == 5 && lines.contains { $0.contains("Outputs  ○ valve0  ● valve1") })
    type("z")
    #expect(selected.hasPrefix("1 ○ door"))
  }

  @Test func pagesScrollAndTheTitleSaysWhere() {
    #expect(lines[0].contains("rows 1-22 of 29"))
    press(.pageDown)
    #expect(lines[0].contains("rows 8-29 of 29") && selected.hasPrefix("celsius"))
    press(.pageUp)
    #expect(lines[0].contains("rows 1-22 of 29"))
  }

  @Test func binaryTrafficIsInHexadecimalAndTextIsText() {
    type("o")
    bench.feed("meter", bytes: [1, 4, 1, 0x56, 0xFF])
    bench.feed("meter", "ready\n")
    #expect(lines.contains { $0.hasSuffix("<- 01 04 01 56 FF") } && lines.contains { $0.hasSuffix(#"<- "ready\n""#) })
  }

  @Test(arguments: [(1, 1), (3, 2), (20, 5), (80, 24), (500, 200)]) func noKeyUpsetsAScreenOfAnySize(
    columns: Int, rows: Int
  ) {
    screen.size = (columns, rows)
    var random = Seeded(rows)
    let keys: [Key] =
      [.next, .next, .previous, .left, .right, .pageUp, .pageDown, .home, .end, .enter, .escape, .release, .backspace]
      + "zo a1+-sp".map(Key.character)
    for _ in 0..<150 {
      press(keys[random.int(0...keys.count - 1)])
      let lines = lines
      #expect(lines.count == max(rows, 2) && lines.allSatisfy { $0.count <= columns })
    }
  }
}
