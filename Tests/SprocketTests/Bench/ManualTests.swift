import Foundation
import SprocketTesting
import Testing

private struct Filler: App {
  struct Frame { var isFull = true }
  enum Event { case float(Input.Event) }

  let seed = Frame()

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    if case .float(let float) = event { frame.isFull = float.isOn }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Input("float"), event: Event.float)
    Wire(Output("inlet"), model: { !$0.isFull })
  }
}

private struct Tank: World {
  enum Trouble: String, CaseIterable { case stuckFloat = "stuck-float" }

  var litres = 50.0
  var faults: Set<Trouble> = []

  mutating func step(_ board: WorldContext) {
    litres = max(litres + (board.duty("inlet") - 0.25) * board.seconds, 0)
    board.set("float", to: litres > 80 && !faults.contains(.stuckFloat))
  }
}

/// The example that opens docs/testing.md behaves as the page says.
@Suite struct ManualTests {
  @Test func theTankFillsAndStaysFull() throws {
    let bench = try TestBench(Filler(), in: Tank())
    bench.advance(by: .seconds(3600))
    #expect(abs(try bench.world(Tank.self).litres - 80) < 2)
  }

  @Test func theFailureIsTheOneThatThePageShows() throws {
    let messages = failures {
      try explore {
        try TestBench(Filler(), in: Tank())
      } rules: { bench, rules in
        rules.always("there is room in the tank") { try bench.world(Tank.self).litres < 100 }
        rules.reaches("the inlet opens") { bench.isOn("inlet") }
      }
    }
    let page = try String(contentsOfFile: "docs/testing.md", encoding: .utf8)
    let isShown = page.contains("```\n\(try #require(messages.first))\n```")
    #expect(isShown, "\(messages)")
  }
}
