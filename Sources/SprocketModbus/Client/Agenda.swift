import SprocketCore

/// The blocks that wait to be read, as a binary heap. Each is in it once at most.
struct Agenda {
  struct Entry {
    let block: Int
    /// When its reading is due: a whole number of intervals after the first. Of two blocks that are ready, the one that
    /// was due earlier goes first.
    var due: Instant
    var notBefore: Instant
    /// How many tries have gone unanswered.
    var tries: Int = 0

    fileprivate func precedes(_ other: Entry) -> Bool {
      (notBefore.nanoseconds, due.nanoseconds, block) < (
        other.notBefore.nanoseconds, other.due.nanoseconds, other.block
      )
    }
  }

  private var heap: [Entry] = []

  init(capacity: Int) {
    heap.reserveCapacity(capacity)
  }

  var first: Entry? { heap.first }

  mutating func add(_ entry: Entry) {
    var index = heap.count
    heap.append(entry)
    while index > 0, entry.precedes(heap[(index - 1) / 2]) {
      heap.swapAt(index, (index - 1) / 2)
      index = (index - 1) / 2
    }
  }

  mutating func removeFirst() {
    heap.swapAt(0, heap.count - 1)
    heap.removeLast()
    sink(0)
  }

  mutating func remove(blocks: Range<Int>) {
    heap.removeAll { blocks.contains($0.block) }
    for index in (0..<heap.count / 2).reversed() { sink(index) }
  }

  private mutating func sink(_ start: Int) {
    var index = start
    while case var child = 2 * index + 1, child < heap.count {
      if child + 1 < heap.count, heap[child + 1].precedes(heap[child]) { child += 1 }
      guard heap[child].precedes(heap[index]) else { return }
      heap.swapAt(index, child)
      index = child
    }
  }
}
