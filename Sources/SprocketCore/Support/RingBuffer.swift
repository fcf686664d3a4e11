/// A first-in, first-out queue whose storage is allocated once and never grows.
package struct RingBuffer<Element>: ~Copyable {
  package let capacity: Int
  package private(set) var count: Int = 0
  private let storage: UnsafeMutablePointer<Element>
  private let mask: Int
  private var head: Int = 0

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

  package var isEmpty: Bool { count == 0 }
  package var isFull: Bool { count == capacity }
  package var first: Element? { isEmpty ? nil : storage[head] }

  /// Adds an element, or returns false when the ring is full.
  package mutating func push(_ element: Element) -> Bool {
    guard !isFull else { return false }
    pushAssumingRoom(element)
    return true
  }

  /// Adds an element, for a caller that has checked for room.
  package mutating func pushAssumingRoom(_ element: Element) {
    precondition(!isFull, "the ring is full")
    (storage + ((head &+ count) & mask)).initialize(to: element)
    count &+= 1
  }

  package mutating func pop() -> Element? {
    guard !isEmpty else { return nil }
    let element = (storage + head).move()
    head = (head &+ 1) & mask
    count &-= 1
    return element
  }
}
