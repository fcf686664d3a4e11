import SprocketTesting
import Testing

/// A failure must come when it should, and show the difference.
@Suite struct FailureTests {
  struct Code: Equatable, CustomStringConvertible {
    var digits: Int
    var description: String { "****" }
  }

  struct Name: Equatable {
    var text: String
    static func == (left: Name, right: Name) -> Bool { left.text.lowercased() == right.text.lowercased() }
  }

  enum Lock {
    case open(Code)
    case shut
  }

  struct Frame {
    var code = Code(digits: 1)
    var name = Name(text: "a")
    var lock = Lock.open(Code(digits: 1))
    var offAt = Instant(nanoseconds: 1)
    var level = Double.nan
    var zones = [1]
  }

  @Test func aFrameIsComparedWithEqualsWhereThereIsOne() throws {
    let bench = try TestBench<Frame, Never>(seed: Frame()) {}
    func rows(_ change: (inout Frame) -> Void) -> [Substring] {
      failures { bench.expect(change) }.flatMap { $0.split(separator: "\n").dropFirst() }
    }
    #expect(rows { $0.name.text = "A" } == [])
    #expect(rows { $0.code.digits = 2 } == ["  code: expected ****, found ****, which prints alike but is not equal"])
    #expect(rows { $0.lock = .open(Code(digits: 2)) }.map { $0.prefix(7) } == ["  lock:"])
    #expect(rows { $0.offAt = .zero }.map { $0.prefix(8) } == ["  offAt:"])
    #expect(
      rows { $0.zones = [2, 3] } == ["  zones[0]: expected 2, found 1", "  zones[1]: expected 3, found nothing"])
  }

  private func lamp() throws -> TestBench<Bool, Input.Event> {
    try TestBench(seed: false, board: pins(["switch": "debounce = \"50ms\"", "lamp": ""])) { frame, event, _ in
      frame = event.isOn
    } wiring: {
      Wire(Input("switch"), event: { $0 })
      Wire(Output("lamp"), model: { $0 })
    }
  }

  @Test func changesWhoseWaveformsLookAlikeAreListed() throws {
    let bench = try lamp()
    bench.play("0s set switch on\n1h end")
    #expect(
      failures { bench.expect("lamp", changes: [.on(at: ms(50))]) } == [
        """
        change 1 of 'lamp': expected on at 50ms, found off at 0s
          An output's first level counts as a change, so begin with .off(at: .zero).
          expected [on at 50ms]
          found    [off at 0s, on at 50ms]
        """
      ])
    bench.play("0s set switch off\n1h end")
    #expect(
      failures { bench.expect("lamp", changes: [.off(at: .seconds(3600))]) }.map {
        $0.split(separator: "\n").dropFirst()
      }
        == [["  expected [off at 1h]", "  found    [off at 3600050ms]"]])
  }

  @Test func settingAPinToTheLevelThatItHasTakesNoTime() throws {
    let bench = try lamp()
    bench.set("switch", to: false)
    #expect(bench.now == .zero)
    bench.set("switch", to: true)
    bench.set("switch", to: true)
    #expect(bench.now == at(50))
  }

  @Test func twoDriversOfOneTypeAreStubbedApart() throws {
    func start(_ stubs: StubTarget...) throws -> TestBench<Int, String> {
      try TestBench(seed: 0, stubbing: stubs) {
        for name in ["a", "b"] { Wire(Input(name), event: { _ in name }) }
        Wire(Ticker(every: .seconds(1)), event: { _ in "fast" }).named("fast")
        Wire(Ticker(every: .seconds(2)), event: { _ in "slow" })
      }
    }
    let bench = try start(.driver(Input.self, name: "b"), .driver(Ticker.self, name: "fast"))
    bench.advance(by: .seconds(2))
    bench.emit(Input.Event(isOn: true), from: .driver(Input.self, name: "b"))
    #expect(bench.takeEvents() == ["a", "slow", "b"])
    #expect(
      fault { try start(.driver(Input.self, name: "c")) }?.description
        .hasPrefix("there is no 'Input' called 'c' to stub; the wiring has [Input 'a', Input 'b', fast, Ticker") == true
    )
  }
}
