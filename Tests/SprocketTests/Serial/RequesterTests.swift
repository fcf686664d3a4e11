import SprocketTesting
import Testing

@Suite struct RequesterTests {
  let bench: Rig<Requester.Model, Requester.Event>

  init() throws {
    bench = try rig(Requester.Model(), hearing: Requester.Event.self) {
      Wire(
        Requester("port", framing: .lines, timeout: ms(100), retries: 1) { $0.first == $1.first }, model: \.self,
        event: Step.heard)
    }
  }

  private func outcomes() -> [String] {
    bench.takeHeard().map { "\($0.id) \($0.reply.map { String(decoding: $0, as: UTF8.self) } ?? "\($0.failure!)")" }
  }

  @Test func requestsGoOneAtATimeAndWhatWasNotAskedForIsNoReply() {
    bench.feed("port", "a early\n")
    bench.change {
      $0.ask("a?", id: 1)
      $0.ask("b?", id: 2)
    }
    bench.expect("port", transmitted: "a?\n")
    bench.feed("port", "x\na yes\nb too soon\n")
    bench.expect("port", transmitted: "b?\n")
    bench.feed("port", "b yes\n")
    bench.advance(by: .seconds(9))
    #expect(outcomes() == ["1 a yes", "2 b yes"])
    bench.expect("port", transmitted: "")
  }

  @Test(arguments: [["", "timedOut"], ["x\n", "invalidReply"], ["a\n", "a"]]) func itTriesAgainAndThenSaysWhy(
    turn: [String]
  ) {
    bench.change { $0.ask("a?") }
    bench.feed("port", "garbled\n")
    bench.advance(by: ms(99))
    bench.expect("port", transmitted: "a?\n")
    bench.advance(by: ms(1))
    bench.expect("port", transmitted: "a?\n")
    bench.feed("port", turn[0])
    bench.advance(by: ms(100))
    #expect(outcomes() == ["0 \(turn[1])"])
  }

  @Test func neitherALateAnswerNorHalfOfOneIsTakenForTheNext() {
    bench.change { for id in 1...2 { $0.ask("a?", id: id) } }
    bench.advance(by: ms(110))
    bench.feed("port", "a first\n")
    bench.advance(by: ms(99))
    bench.feed("port", "a first again\na cut")
    bench.advance(by: ms(2))
    bench.feed("port", "a second\n")
    #expect(outcomes() == ["1 a first", "2 a second"])
  }

  @Test func everyRequestEndsInOneEventThroughAFloodAndAnUnplug() {
    bench.change { for id in 0..<70 { $0.ask("a?", id: id) } }
    #expect(outcomes() == (64..<70).map { "\($0) tooMany" })
    bench.unplug("port")
    #expect(outcomes() == (0..<64).map { "\($0) portAway" })
    bench.plug("port")
    bench.advance(by: .seconds(2))
    bench.reply(on: "port", to: "a?\n", with: "a\n")
    bench.change { $0.ask("a?") }
    bench.advance(by: ms(1))
    #expect(outcomes() == ["0 a"])
  }
}
