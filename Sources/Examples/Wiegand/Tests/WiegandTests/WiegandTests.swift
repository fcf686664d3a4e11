import SprocketTesting
import Testing
import Wiegand

private let short = "1" + "01111011" + "0001000111010111" + "0"
private let long = "0" + "1000000000000001" + "1000000000000000" + "0"

@Suite struct WiegandTests {
  let bench: TestBench<Void, WiegandReader.Event>

  init() throws {
    let board: BoardSource = .text(
      """
      format = 1
      pins.d0 = { pin = "virtual", active = "low", queue-depth = 64 }
      pins.d1 = { pin = "virtual", active = "low", queue-depth = 64 }
      """)
    bench = try TestBench(seed: (), board: board) { Wire(WiegandReader(zero: "d0", one: "d1"), event: { $0 }) }
  }

  func present(_ bits: String) {
    for bit in bits { bench.pulse("d\(bit)", width: .microseconds(50), gap: .milliseconds(2)) }
    bench.advance(by: .milliseconds(50))
  }

  var cards: [Card?] { bench.takeEvents().map(\.card) }

  @Test func bothFormatsAreRead() {
    present(short)
    present(long)
    #expect(cards == [Card(facility: 123, number: 4567), Card(facility: 0x8001, number: 0x8000)])
  }

  @Test func anyWrongOrMissingBitIsNoCard() {
    for index in short.indices {
      present(short[..<index] + (short[index] == "0" ? "1" : "0") + short[index...].dropFirst())
      present(String(short[..<index] + short[index...].dropFirst()))
    }
    #expect(cards == Array(repeating: nil, count: 52))
  }

  @Test func aLoopThatIsLateStillReadsTwoCardsAsTwo() {
    bench.stall {
      present(short)
      present(short)
    }
    #expect(cards == Array(repeating: Card(facility: 123, number: 4567), count: 2))
  }

  @Test func edgesThatTheKernelLostNeverMakeAWrongCard() {
    bench.stall { for _ in 0..<8 { present(short) } }
    #expect(Set(cards) == [nil, Card(facility: 123, number: 4567)])
  }
}
