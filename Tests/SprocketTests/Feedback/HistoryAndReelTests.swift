import SprocketTesting
import Testing

@Suite struct HistoryTests {
  /// Opens on two quick knocks, a pause, and one more.
  struct KnockLock: App {
    struct Frame {
      var knockedAt: Instant?
      var isOpen = false
    }

    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Button.Event, _ context: Context) {
      guard event == .pressed else { return }
      let knocks = [context.occurred] + ([frame] + context.history(of: Frame.self)).compactMap(\.knockedAt)
      frame.isOpen = zip(knocks, knocks.dropFirst()).map { $0 - $1 > ms(500) } == [true, false]
      frame.knockedAt = context.occurred
    }

    var wiring: some Wiring<Frame, Button.Event> {
      Wire(Button("knocker"), event: { $0 })
      Wire(Output("latch"), model: \.isOpen)
      History(depth: 1) { $0.knockedAt != $1.knockedAt }
    }
  }

  @Test(arguments: [
    ([100, 900], true), ([900, 900, 100, 900], true), ([900, 100], false), ([900, 900], false), ([900], false),
  ])
  func aKnockPatternIsRecognised(pauses: [Int], opens: Bool) throws {
    let bench = try TestBench(KnockLock())
    bench.press("knocker")
    for pause in pauses {
      bench.advance(by: ms(pause))
      bench.press("knocker")
    }
    #expect(bench.isOn("latch") == opens)
  }

  @Test func theHistoryIsTheLastFramesNewestFirstWithEmptyOutboxes() throws {
    let seen = Box<[[Int?]]>([])
    let bench = try TestBench<Serial.Model, Int>(seed: Serial.Model(baud: 1)) { frame, baud, context in
      seen.value.append(context.history(of: Serial.Model.self).map { $0.hasCommands ? nil : $0.baud })
      frame.baud = baud
      frame.send("x")
    } wiring: {
      History(depth: 2)
      Wire(Serial("port"), model: \.self)
    }
    for baud in 2...6 { bench.send(baud) }
    #expect(seen.value == [[], [1], [2, 1], [3, 2], [4, 3]])
  }
}

@Suite struct ReelTests {
  enum Move: Sendable {
    case intercept(Int)
    case append(Int)
    case cancel, tick
  }

  /// The reel after each move, on a real loop where a tick is the passing of its interval.
  private func timeline(from start: Int, _ moves: [Move]) throws -> [[Int]] {
    func path(_ from: Int, _ to: Int) -> [Int] {
      Array(stride(from: from, through: to, by: to < from ? -1 : 1).dropFirst())
    }
    let bench = try TestBench<Reel<Int>, Move>(seed: Reel(start, every: ms(50))) { reel, move, _ in
      switch move {
      case .intercept(let end): reel.play(path(reel.current, end))
      case .append(let end): reel.append(contentsOf: path(reel.final, end))
      case .cancel: reel.cancel()
      case .tick: reel.advance()
      }
    } wiring: {
      Wire(Ticker(), model: \.period, event: { _ in .tick })
    }
    return moves.map { move in
      if case .tick = move { bench.advance(by: ms(50)) } else { bench.send(move) }
      return Array(bench.frame)
    }
  }

  @Test func intercept() throws {
    #expect(
      try timeline(from: 1, [.intercept(5), .tick, .intercept(0), .tick, .intercept(4), .tick]) == [
        [1, 2, 3, 4, 5], [2, 3, 4, 5], [2, 1, 0], [1, 0], [1, 2, 3, 4], [2, 3, 4],
      ])
  }

  @Test func append() throws {
    #expect(
      try timeline(from: 0, [.append(3), .tick, .append(0), .tick, .append(3)]) == [
        [0, 1, 2, 3], [1, 2, 3], [1, 2, 3, 2, 1, 0], [2, 3, 2, 1, 0], [2, 3, 2, 1, 0, 1, 2, 3],
      ])
  }

  @Test func cancel() throws {
    #expect(
      try timeline(from: 0, [.intercept(4), .tick, .cancel, .tick]) == [[0, 1, 2, 3, 4], [1, 2, 3, 4], [1], [1]])
  }

  @Test func whatHasBeenPlayedIsNoPartOfTheValueAndAReelNeverRunsPastItsEnd() {
    var reel = Reel(0, every: ms(1))
    reel.play(1...3)
    reel.advance(by: 99)
    #expect(reel == Reel(3, every: ms(1)) && reel.period == nil)
  }
}
