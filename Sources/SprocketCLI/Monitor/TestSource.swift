import Sprocket
import SprocketJSON
import SprocketRecording

/// A stretch of a recording as a Swift test that replays it.
struct TestSource {
  private static let rowLimit: Int = 10_000

  private let type: [String]
  private var lines: [UInt8] = []
  private var numbers: [Int] = []

  init(of timeline: Timeline, fromRow first: Int, toRow last: Int) throws {
    guard first <= last, last - first < Self.rowLimit else {
      throw Fault(.usage, "a test holds up to \(Self.rowLimit) events; mark a shorter stretch")
    }
    // It is about to become source code, and a recording may come from anywhere.
    type = timeline.header.swiftType.split(separator: ".").map {
      String($0.filter { $0.isLetter || $0.isNumber || $0 == "_" })
    }
    let start = try timeline.mark(ofRow: first).offset
    _ = try timeline.mark(ofRow: last)
    let before = try timeline.states(atRow: first).before.frame
    guard try first == 0 || timeline.states(atRow: first - 1).isKnown else {
      throw Fault(.usage, "the frame before that event was not recorded; start the stretch at another")
    }
    Entry.header(timeline.header).write(to: &lines)
    var hasFrame = false
    try timeline.read(start..<timeline.end(ofRow: last)) { entry, _ in
      switch entry {
      case .step(let step):
        if !hasFrame {
          Entry.snapshot(number: max(step.number - 1, 0), time: step.time, frame: before, pins: [:]).write(to: &lines)
        }
        numbers.append(step.number)
      case .snapshot, .gap: break
      default: return true
      }
      hasFrame = true
      entry.write(to: &lines)
      return true
    }
    guard !numbers.isEmpty else { throw Fault(.usage, "there is no event in that stretch") }
  }

  var text: String {
    // A # can only stand in a JSON string. Escaped there, nothing can end the literal or start an interpolation.
    let escaped = lines.flatMap { $0 == UInt8(ascii: "#") ? Array(#"\u0023"#.utf8) : [$0] }
    let recording = String(decoding: escaped, as: UTF8.self)
    return """
      import SprocketTesting
      import Testing

      @testable import \(type.first ?? "")

      @Test func events\(numbers.first ?? 0)To\(numbers.last ?? 0)ReplayAsTheyWereRecorded() {
        TestBench.replay(\(type.dropFirst().joined(separator: "."))(), .text(recording))
      }

      private let recording = #\"\"\"
      \(recording)\"\"\"#

      """
  }
}
