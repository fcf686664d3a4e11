/// Wires waiting for something, first in, first out. A wire is in it at most once, so it is sized at start-up.
struct WireQueue: ~Copyable {
  private var indices: RingBuffer<Int> = RingBuffer(capacity: 1)

  var count: Int { indices.count }

  mutating func reserve(forWires count: Int) {
    guard count > indices.capacity else { return }
    var larger = RingBuffer<Int>(capacity: 2 * count)
    while let index = indices.pop() { larger.pushAssumingRoom(index) }
    indices = larger
  }

  mutating func push(_ index: Int) { indices.pushAssumingRoom(index) }
  mutating func pop() -> Int? { indices.pop() }
}
