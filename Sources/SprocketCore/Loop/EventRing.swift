/// The queue of events between the drivers and the reducer.
@usableFromInline final class EventRing {
  /// A wire's events, or some of them: the unit that can be withdrawn.
  @usableFromInline struct Lane {
    let wire: Int
    /// Raising it makes every queued event of the lane stale.
    @usableFromInline var generation: UInt64 = 0
  }

  @usableFromInline struct Slot {
    @usableFromInline let lane: UnsafeMutablePointer<Lane>
    @usableFromInline let generation: UInt64
    @usableFromInline let time: Instant

    @inlinable init(lane: UnsafeMutablePointer<Lane>, time: Instant) {
      self.lane = lane
      generation = lane.pointee.generation
      self.time = time
    }

    var isCurrent: Bool { generation == lane.pointee.generation }
  }

  @inlinable static var capacity: Int { 256 }

  @usableFromInline let slots: UnsafeMutablePointer<Slot> = .allocate(capacity: capacity)
  /// The events, at the same indices as their slots.
  let events: UnsafeMutableRawPointer
  /// Room for one more event, which is empty between reductions.
  let spare: UnsafeMutableRawPointer
  private let stride: Int
  /// How many events have ever been taken out, and put in.
  @exclusivity(unchecked) private var head: Int = 0
  @usableFromInline @exclusivity(unchecked) var tail: Int = 0
  private var lanes: [UnsafeMutablePointer<Lane>] = []

  init(of type: ErasedType) {
    stride = type.stride
    events = type.allocate(count: Self.capacity + 1)
    spare = events + Self.capacity * stride
  }

  deinit {
    slots.deallocate()
    events.deallocate()
    for lane in lanes { lane.deallocate() }
  }

  @inlinable static func index(of position: Int) -> Int { position & (capacity &- 1) }

  var count: Int { tail &- head }
  @usableFromInline var room: Int { Self.capacity &- count }
  var oldestTime: Instant? { count == 0 ? nil : slots[Self.index(of: head)].time }

  func makeLane(wire: Int) -> UnsafeMutablePointer<Lane> {
    let lane = UnsafeMutablePointer<Lane>.allocate(capacity: 1)
    lane.initialize(to: Lane(wire: wire))
    lanes.append(lane)
    return lane
  }

  /// Removes the oldest event. The caller takes or destroys it before anything more is pushed.
  @inline(__always) func pop() -> (slot: Slot, event: UnsafeMutableRawPointer)? {
    guard head != tail else { return nil }
    let index = Self.index(of: head)
    head &+= 1
    return (slots[index], events + index &* stride)
  }
}

extension EventRing {
  /// Queues a run of events with its place kept in a register. They are in the ring once that is given `tail`.
  @usableFromInline struct Writer<Event> {
    @usableFromInline let slots: UnsafeMutablePointer<Slot>
    @usableFromInline let events: UnsafeMutablePointer<Event>
    @usableFromInline var tail: Int

    @inlinable @inline(__always) init(to ring: EventRing, events: UnsafeMutableRawPointer) {
      (slots, tail) = (ring.slots, ring.tail)
      self.events = events.assumingMemoryBound(to: Event.self)
    }

    @inlinable @inline(__always) mutating func push(_ event: consuming Event, of wire: WireState) {
      assert(tail - wire.ring.tail < wire.ring.room, "the ring is full")
      let index: Int = EventRing.index(of: tail)
      tail &+= 1
      (slots + index).initialize(to: Slot(lane: wire.nextLane, time: wire.occurred))
      (events + index).initialize(to: event)
    }
  }
}
