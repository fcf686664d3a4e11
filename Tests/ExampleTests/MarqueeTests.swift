import SprocketTesting
import Testing

@testable import marquee

@Suite struct MarqueeTests {
  let bench: TestBench<Marquee.Frame, Marquee.Event>

  init() throws { bench = try TestBench(Marquee()) }

  /// Which LEDs are lit after each of some steps.
  private func watch(_ steps: Int) -> [Int] {
    (0..<steps).flatMap { _ in
      bench.advance(by: .milliseconds(200))
      return (0..<8).filter { bench.isOn("led\($0)") }
    }
  }

  @Test func buttonsInterceptAppendToAndCancelTheAnimation() {
    bench.press("right", for: .zero)
    #expect(watch(3) == [1, 2, 3])
    bench.press("left", for: .zero)
    bench.press("sweep", for: .zero)
    #expect(watch(12) == [2, 1, 0, 1, 2, 3, 4, 5, 6, 7, 6, 5])
    bench.press("stop", for: .zero)
    #expect(watch(2) == [5, 5])
  }

  @Test func twoLEDsAreNeverLitAtOnce() throws {
    let found = try explore(seeds: 0..<10) {
      try TestBench(Marquee())
    } invariant: { bench in
      (0..<8).count { bench.isOn("led\($0)") } <= 1
    }
    #expect(found == nil)
  }
}
