import Sprocket
import SprocketTesting
import Testing

private struct Gate: App {
  enum Event {
    case motor(TwoWayMotor.Event)
    case move(open: Bool)
    case reset, stop
  }

  let seed = TwoWayMotor.Frame()

  func reduce(_ frame: inout TwoWayMotor.Frame, _ event: Event, _ context: Context) {
    if case .move(let open) = event { frame.move(open: open, at: context.now) }
    if case .reset = event { frame.reset(at: context.now) }
    if case .stop = event { frame.stop() }
  }

  var wiring: some Wiring<TwoWayMotor.Frame, Event> {
    Scope(TwoWayMotor(timeout: .seconds(30)), frame: \.self, event: Event.motor)
  }
}

@Suite struct TwoWayMotorTests {
  @Test func itStandsStillUntilToldAndThenRunsToItsSwitch() throws {
    let bench = try TestBench(Gate())
    bench.advance(by: .seconds(60))
    bench.send(.move(open: true))
    bench.play("10s set opened on\n1min end")
    bench.expect("open", changes: [.off(at: .zero), .on(at: .seconds(60)), .off(at: .seconds(70))])
    bench.expect("close", changes: [.off(at: .zero)])
    #expect(bench.frame.isOpen && !bench.frame.isJammed)
  }

  @Test func aJamStopsItUntilItIsResetHoweverOftenItIsAsked() throws {
    let bench = try TestBench(Gate())
    for _ in 0..<6 {
      bench.send(.move(open: true))
      bench.advance(by: .seconds(10))
    }
    #expect(bench.frame.isJammed)
    bench.send(.reset)
    #expect(!bench.frame.isJammed)
    bench.expect("open", changes: [.off(at: .zero), .on(at: .zero), .off(at: .seconds(30)), .on(at: .seconds(60))])
  }

  @Test func onlyAMoveThatArrivesClearsAJam() throws {
    let bench = try TestBench(Gate(), start: BenchStart(inputsOn: ["closed"]))
    bench.send(.move(open: true))
    bench.advance(by: .seconds(31))
    bench.send(.move(open: false))
    #expect(bench.frame.isJammed && !bench.isOn("close"))
    bench.send(.move(open: true))
    bench.play("1s set closed off\n9s set opened on")
    #expect(!bench.frame.isJammed)
  }

  @Test func aStopIsNoJamAndTheSameMoveCanGoOn() throws {
    let bench = try TestBench(Gate())
    bench.send(.move(open: true))
    bench.advance(by: .seconds(5))
    bench.send(.stop)
    bench.advance(by: .seconds(55))
    #expect(!bench.frame.isJammed)
    bench.send(.move(open: true))
    bench.expect("open", changes: [.off(at: .zero), .on(at: .zero), .off(at: .seconds(5)), .on(at: .seconds(60))])
  }

  @Test func aReversalHasItsOwnTime() throws {
    let bench = try TestBench(Gate())
    bench.send(.move(open: true))
    bench.advance(by: .seconds(20))
    bench.send(.move(open: false))
    bench.advance(by: .seconds(60))
    bench.expect("open", changes: [.off(at: .zero), .on(at: .zero), .off(at: .seconds(20))])
    bench.expect("close", changes: [.off(at: .zero), .on(at: .seconds(20)), .off(at: .seconds(50))])
  }

  @Test func itGoesBackIfItIsPushedOffItsSwitch() throws {
    let bench = try TestBench(Gate(), start: BenchStart(inputsOn: ["closed"]))
    bench.send(.move(open: false))
    bench.play("1min set closed off\n+2s set closed on")
    bench.expect("close", changes: [.off(at: .zero), .on(at: .seconds(60)), .off(at: .seconds(62))])
  }

  @Test func bothSwitchesOnIsAJamAndNothingMoves() throws {
    let bench = try TestBench(Gate(), start: BenchStart(inputsOn: ["opened", "closed"]))
    bench.send(.move(open: true))
    bench.advance(by: .seconds(31))
    #expect(bench.frame.isJammed && !bench.frame.isOpen && !bench.frame.isClosed)
    #expect(bench.changes(of: "open") + bench.changes(of: "close") == [.off(at: .zero), .off(at: .zero)])
  }
}
