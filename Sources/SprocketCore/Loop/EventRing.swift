/// The queue of events between the drivers and the reducer.
struct EventRing: ~Copyable {
  struct Slot {
    let wire: Int32
    /// The wire, or one of its lanes: the unit that can be withdrawn.
    let source: Int32
    let generation: UInt64
    let time: Instant
  }

  static var capacity: Int { 256 }

  private var slots: RingBuffer<Slot> = RingBuffer(capacity: capacity)
  /// The events, at the same indices as their slots.
  private let events: UnsafeMutableRawPointer
  private let stride: Int
  private var generations: [UInt64] = []

  init(of type: ErasedType) {
    stride = type.stride
    events = type.allocate(count: Self.capacity)
  }

  deinit {
    events.deallocate()
  }

  var count: Int { slots.count }
  var isFull: Bool { slots.isFull }
  var oldestTime: Instant? { slots.first?.time }

  mutating func makeSource() -> Int32 {
    generations.append(0)
    return Int32(generations.count - 1)
  }

  /// Makes every queued event of `source` stale.
  mutating func withdraw(_ source: Int32) {
    generations[Int(source)] &+= 1
  }

  /// Where to write the next event, before `push`.
  var vacancy: UnsafeMutableRawPointer { events + slots.tailIndex &* stride }

  mutating func push(wire: Int32, source: Int32, time: Instant) {
    slots.pushAssumingRoom(Slot(wire: wire, source: source, generation: generations[Int(source)], time: time))
  }

  /// Removes the oldest event. The caller destroys it before anything more is pushed.
  mutating func pop() -> (slot: Slot, event: UnsafeMutableRawPointer, isCurrent: Bool)? {
    let event = events + slots.headIndex &* stride
    guard let slot = slots.pop() else { return nil }
    return (slot, event, slot.generation == generations[Int(slot.source)])
  }
}
