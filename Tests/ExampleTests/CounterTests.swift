import SprocketTesting
import Testing
import XCTest

@testable import counter

@Suite struct CounterTests {
  let bench: TestBench<Counter.Frame, Counter.Event>

  init() throws { bench = try TestBench(Counter(), board: "boards/wiring/counter.toml") }

  @Test func itSaysNothingUntilAsked() {
    bench.advance(by: .seconds(60))
    #expect(bench.transmitted("console").isEmpty)
    #expect(bench.ask("console", "\n\r\nget\r\n") == "count 0\n")
  }

  @Test func buttonsAndCommandsCountAndTheLEDShowsOddCounts() {
    bench.press("down", bouncing: 5)
    #expect(bench.isOn("led"))
    bench.press("up", for: .seconds(3), bouncing: 5)
    #expect(!bench.isOn("led"))
    bench.feed("console", "inc\ninc\ndec\n")
    #expect(bench.transmitted("console") == "count -1\ncount 0\ncount 1\ncount 2\ncount 1\n")
  }

  @Test func blinkTogglesTheBeatAndZeroStopsItOff() {
    #expect(bench.ask("console", "blink 100\n") == "ok\n")
    bench.advance(by: .milliseconds(350))
    #expect(bench.ask("console", "blink 0\n") == "ok\n")
    bench.advance(by: .seconds(1))
    #expect(bench.changes(of: "beat").map(\.time) == [0, 100, 200, 300, 350].map { .milliseconds($0) })
    #expect(!bench.isOn("beat"))
  }

  @Test(arguments: [
    "INC", "inc ", "blink", "blink ", "blink -1", "blink 1.5", "blink 5 5", "blink 99999999999999999999", "\0",
    String(repeating: "x", count: 4096), "blink " + String(repeating: "0", count: 4091),
  ])
  func anyOtherLineIsOneError(line: String) {
    #expect(bench.ask("console", line + "\nget\n") == "error\ncount 0\n")
  }

  @Test func theLongestLineAndTheLongestPeriodAreTaken() {
    #expect(bench.ask("console", "blink " + String(repeating: "0", count: 4090) + "\r\n") == "ok\n")
    #expect(bench.ask("console", "blink \(UInt64.max)\n") == "ok\n")
  }
}

final class CounterUnderXCTest: XCTestCase {
  func testTheBenchWorksHereToo() throws {
    let bench = try TestBench(Counter())
    bench.press("up")
    XCTAssertEqual(bench.frame.count, 1)
  }
}
