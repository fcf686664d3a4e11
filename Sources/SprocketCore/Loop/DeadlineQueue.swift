/// Every pending deadline, earliest first and ties in the order they were set: a binary heap of reusable slots.
package struct DeadlineQueue {
  package struct Slot {
    package let wire: Int
    package let id: Int
    /// The time that was asked for.
    package fileprivate(set) var time: Instant = .zero
    /// Its place in the heap while it is set.
    fileprivate var position: Int?
  }

  private struct Entry {
    /// Never earlier than the moment it was set, so that a driver that keeps setting past times waits its turn.
    let due: Instant
    let sequence: UInt64
    let slot: Int

    func precedes(_ other: Entry) -> Bool {
      due == other.due ? sequence < other.sequence : due < other.due
    }
  }

  private var slots: [Slot] = []
  private var heap: [Entry] = []
  private var nextSequence: UInt64 = 0

  package init() {}

  package subscript(slot: Int) -> Slot { slots[slot] }

  /// When the first deadline is due.
  package var earliest: Instant? { heap.first?.due }

  /// When each deadline is due, in no order.
  var all: [Instant] { heap.map(\.due) }

  /// The slot of the first deadline, if it is due.
  package func firstDue(at now: Instant) -> Int? {
    guard let first = heap.first, first.due <= now else { return nil }
    return first.slot
  }

  /// Among some slots, the one that is set to the earliest time.
  func earliest(among candidates: [Int]) -> Int? {
    var best: (slot: Int, entry: Entry)?
    for slot in candidates {
      guard let position = slots[slot].position else { continue }
      let entry = Entry(due: slots[slot].time, sequence: heap[position].sequence, slot: slot)
      if best.map({ entry.precedes($0.entry) }) ?? true { best = (slot, entry) }
    }
    return best?.slot
  }

  package mutating func makeSlot(wire: Int, id: Int) -> Int {
    slots.append(Slot(wire: wire, id: id))
    // Room for every slot at once, so that setting one never allocates.
    heap.reserveCapacity(slots.capacity)
    return slots.count - 1
  }

  package mutating func set(_ slot: Int, to time: Instant, now: Instant) {
    let entry = Entry(due: max(time, now), sequence: nextSequence, slot: slot)
    nextSequence += 1
    slots[slot].time = time
    if slots[slot].position == nil { heap.append(entry) }
    settle(entry, from: slots[slot].position ?? heap.count - 1)
  }

  package mutating func cancel(_ slot: Int) {
    guard let position = slots[slot].position else { return }
    slots[slot].position = nil
    let last = heap.removeLast()
    if position < heap.count { settle(last, from: position) }
  }

  /// Moves a hole at `start` up or down to where `entry` belongs, and fills it.
  private mutating func settle(_ entry: Entry, from start: Int) {
    var hole = start
    while hole > 0, entry.precedes(heap[(hole - 1) / 2]) {
      place(heap[(hole - 1) / 2], at: hole)
      hole = (hole - 1) / 2
    }
    while case var child = 2 * hole + 1, child < heap.count {
      if child + 1 < heap.count, heap[child + 1].precedes(heap[child]) { child += 1 }
      guard heap[child].precedes(entry) else { break }
      place(heap[child], at: hole)
      hole = child
    }
    place(entry, at: hole)
  }

  private mutating func place(_ entry: Entry, at position: Int) {
    heap[position] = entry
    slots[entry.slot].position = position
  }
}
