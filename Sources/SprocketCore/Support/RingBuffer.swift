/// A first-in, first-out queue whose storage is allocated once and never grows.
///
/// It is inlinable so that other modules get a copy for their own elements.
@usableFromInline package struct RingBuffer<Element>: ~Copyable {
  @usableFromInline package let capacity: Int
  @usableFromInline package internal(set) var count: Int = 0
  @usableFromInline let storage: UnsafeMutablePointer<Element>
  @usableFromInline let mask: Int
  @usableFromInline var head: Int = 0

  package init(capacity: Int) {
    precondition(capacity > 0, "a ring needs room for at least one element")
    self.capacity = capacity
    // A power of two, so that an index wraps by a mask.
    let size = 1 << (Int.bitWidth - (capacity - 1).leadingZeroBitCount)
    mask = size - 1
    storage = .allocate(capacity: size)
  }

  deinit {
    for offset in 0..<count { (storage + ((head + offset) & mask)).deinitialize(count: 1) }
    storage.deallocate()
  }

  @inlinable package var isEmpty: Bool { count == 0 }
  @inlinable package var isFull: Bool { count == capacity }
  @inlinable package var first: Element? { isEmpty ? nil : storage[head] }

  /// Adds an element, or returns false when the ring is full.
  @inlinable package mutating func push(_ element: Element) -> Bool {
    guard !isFull else { return false }
    pushAssumingRoom(element)
    return true
  }

  /// Adds an element, for a caller that has checked for room.
  @inlinable package mutating func pushAssumingRoom(_ element: Element) {
    precondition(!isFull, "the ring is full")
    (storage + ((head &+ count) & mask)).initialize(to: element)
    count &+= 1
  }

  @inlinable package mutating func pop() -> Element? {
    guard !isEmpty else { return nil }
    let element = (storage + head).move()
    head = (head &+ 1) & mask
    count &-= 1
    return element
  }
}
