/// A wire in a loop. Its properties are constants so that the loop can call them without retaining them.
final class RunningWire {
  let operations: WireOperations
  let context: DriverContext

  init(operations: WireOperations, state: WireState) {
    self.operations = operations
    context = DriverContext(wire: state)
  }

  var state: WireState { context.wire }
  var hasEvents: Bool { operations.hasEvents }

  func stimulate(_ stimulus: Stimulus) throws {
    try operations.stimulate(stimulus, context)
  }
}

/// What the loop remembers about one wire. A driver may keep its context, so this must not refer back to the driver.
final class WireState {
  let loop: Loop
  let index: Int
  let claims: [Claim]
  let prefix: String
  let scopes: [ScopeID]
  /// The ring's source for events that are in no lane.
  let source: Int32

  @exclusivity(unchecked) var isStarted: Bool = false
  @exclusivity(unchecked) var isReady: Bool = false
  @exclusivity(unchecked) var awaitsEndOfTurn: Bool = false
  /// When the cause of the wire's next event happened.
  @exclusivity(unchecked) var occurred: Instant = .zero
  @exclusivity(unchecked) var nextSource: Int32
  /// The ring's source for each lane.
  @exclusivity(unchecked) var lanes: [Int32] = []
  /// The deadline queue's slot for each id.
  @exclusivity(unchecked) var deadlines: [Int] = []
  @exclusivity(unchecked) var edges: (any EdgeSource)?
  var subscriptions: Set<Notice> = []
  var waker: Waker?
  var runningEffects: Int = 0

  init(loop: Loop, index: Int, blueprint: WireBlueprint?) {
    self.loop = loop
    self.index = index
    claims = blueprint?.claims ?? []
    prefix = blueprint?.prefix ?? ""
    scopes = blueprint?.scopes ?? []
    source = loop.ring.makeSource()
    nextSource = source
  }
}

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

/// The driver of a wire that needs only its place in the loop.
package struct IdleDriver: Driver {
  package init() {}
}
