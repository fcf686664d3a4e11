import SprocketCore
import Testing

/// Random operations on the loop's data structures, beside the plainest thing that would do their job.
@Suite struct ModelTests {
  @Test(arguments: 0..<30) func theRingIsABoundedArray(seed: Int) {
    var random = Seeded(seed)
    let capacity = random.int(1...40)
    var ring = RingBuffer<String>(capacity: capacity)
    var model: [String] = []
    for step in 0..<600 {
      if random.int(0...99) < (step / 100 % 2 == 0 ? 75 : 25) {
        let accepted = ring.push("element \(step)")
        #expect(accepted == (model.count < capacity))
        if accepted { model.append("element \(step)") }
      } else {
        let popped = ring.pop()
        #expect(popped == (model.isEmpty ? nil : model.removeFirst()))
      }
      let (count, first) = (ring.count, ring.first)
      #expect(count == model.count && first == model.first)
    }
  }

  @Test func theRingReleasesWhatItStillHolds() {
    weak var element: Box<Int>?
    do {
      var ring = RingBuffer<Box<Int>>(capacity: 3)
      for number in 0..<5 {
        let box = Box(number)
        element = box
        _ = ring.pop()
        _ = ring.push(box)
      }
    }
    #expect(element == nil)
  }

  @Test(arguments: 0..<30) func theDeadlinesAreAStablySortedList(seed: Int) {
    var random = Seeded(seed)
    var queue = DeadlineQueue()
    let slots = (0..<random.int(1...50)).map { queue.makeSlot(wire: $0, id: 0) }
    var model: [(slot: Int, due: Instant)] = []
    var now = Instant.zero
    for _ in 0..<600 {
      let slot = slots[random.int(0...slots.count - 1)]
      switch random.int(0...9) {
      case 0...5:
        let time = now + ms(random.int(-3...12))
        queue.set(slot, to: time, now: now)
        model.removeAll { $0.slot == slot }
        model.insert((slot, max(time, now)), at: model.firstIndex { $0.due > max(time, now) } ?? model.count)
      case 6...7:
        queue.cancel(slot)
        model.removeAll { $0.slot == slot }
      default:
        now += ms(random.int(0...3))
        var fired: [Int] = []
        while let due = queue.firstDue(at: now) {
          fired.append(due)
          queue.cancel(due)
        }
        #expect(fired == model.filter { $0.due <= now }.map(\.slot))
        model.removeAll { $0.due <= now }
      }
      #expect(queue.earliest == model.first?.due)
    }
  }

  @Test func timeSaturatesInsteadOfTrapping() {
    #expect((at(1) + .seconds(Int64.max)).nanoseconds == .max)
    #expect((at(-1) - .seconds(Int64.max)).nanoseconds == .min)
    #expect(Instant(nanoseconds: .max) - Instant(nanoseconds: .min) == .nanoseconds(Int64.max))
    #expect(at(1500).description == "1.500000s")
  }

  @Test(arguments: [
    ("10ms", Duration.milliseconds(10)), ("0.5 MS", .microseconds(500)), (" 1h 30min ", .seconds(5400)),
    ("50µs", .microseconds(50)), ("2 days", .seconds(172_800)), ("1.1s", .milliseconds(1100)),
  ])
  func durationsReadAsPeopleWriteThem(text: String, expected: Duration) {
    #expect(Duration(written: text) == expected)
    #expect(Duration(written: expected.written) == expected)
  }

  @Test(arguments: ["", " ", "10", "ms", "-1s", "1,5s", "1.2.3s", "1e3s", "5 fortnights", "999999999999d", "1s 5"])
  func otherTextIsNoDuration(text: String) {
    #expect(Duration(written: text) == nil)
  }
}
