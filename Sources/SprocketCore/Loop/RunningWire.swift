/// A wire in a loop. Its properties are constants so that the loop can call them without retaining them.
final class RunningWire {
  let operations: WireOperations
  let context: DriverContext
  /// What its operations take for the frame.
  private let frame: UnsafeMutableRawPointer

  init(operations: WireOperations, state: WireState) {
    self.operations = operations
    context = DriverContext(wire: state)
    frame = state.loop.program.frame.address + operations.offset
  }

  @inline(__always) func render() throws { try operations.render(frame, context) }
  @inline(__always) func renderAgain() throws { try operations.renderAgain(frame, context) }
  func clearCommands() { operations.clearCommands(frame) }
  func observe(_ event: UnsafeRawPointer?) throws { try operations.observe(frame, event, context) }
  func restore() throws { try operations.restore(frame, context) }

  var state: WireState { context.wire }
  var hasEvents: Bool { operations.hasEvents }

  func stimulate(_ stimulus: Stimulus) throws {
    try operations.stimulate(stimulus, context)
  }
}

/// What the loop remembers about one wire. A driver may keep its context, so this must not refer back to the driver.
@usableFromInline final class WireState {
  /// The wire's `DriverBox`, which its `RunningWire` owns.
  @usableFromInline let box: UnsafeRawPointer
  @usableFromInline let ring: EventRing
  let loop: Loop
  let index: Int
  let claims: [Claim]
  let prefix: String
  let scopes: [ScopeID]
  /// For the events that the driver puts in no lane.
  @usableFromInline let ownLane: UnsafeMutablePointer<EventRing.Lane>

  @exclusivity(unchecked) var isStarted: Bool = false
  @exclusivity(unchecked) var isReady: Bool = false
  @exclusivity(unchecked) var awaitsEndOfTurn: Bool = false
  /// When the cause of the wire's next event happened.
  @usableFromInline @exclusivity(unchecked) var occurred: Instant = .zero
  @usableFromInline @exclusivity(unchecked) var nextLane: UnsafeMutablePointer<EventRing.Lane>
  @exclusivity(unchecked) var lanes: [UnsafeMutablePointer<EventRing.Lane>] = []
  /// The deadline queue's slot for each id.
  @exclusivity(unchecked) var deadlines: [Int] = []
  @exclusivity(unchecked) var edges: (any EdgeSource)?
  var subscriptions: Set<Notice> = []
  var waker: Waker?
  var runningEffects: Int = 0

  init(loop: Loop, index: Int, box: AnyObject, blueprint: WireBlueprint) {
    self.box = UnsafeRawPointer(Unmanaged.passUnretained(box).toOpaque())
    ring = loop.ring
    self.loop = loop
    self.index = index
    claims = blueprint.claims
    prefix = blueprint.prefix
    scopes = blueprint.scopes
    ownLane = ring.makeLane(wire: index)
    nextLane = ownLane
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
