/// What the loop remembers about one wire. A driver may keep its context, so this must not refer back to the driver.
@usableFromInline final class WireState: Opaque {
  /// The wire's `DriverBox`, which its `RunningWire` owns.
  @usableFromInline let box: UnsafeRawPointer
  @usableFromInline let ring: EventRing
  @usableFromInline let loop: Loop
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
  /// The wire whose state this is.
  @exclusivity(unchecked) var running: Unmanaged<RunningWire>?
  /// The wire before it in the list of those whose commands are to be cleared.
  @usableFromInline @exclusivity(unchecked) var earlierCommandHolder: Unmanaged<WireState>?
  var subscriptions: Set<Notice> = []
  var waker: Waker?
  var runningEffects: Int = 0
  var stopsLast: Bool = false
  var discarders: [() throws -> Void] = []
  private var isInUse: Bool = false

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

  /// For debug builds, which check what `@exclusivity(unchecked)` takes on trust. Returns whether it was a change.
  @usableFromInline func setInUse(_ isInUse: Bool) -> Bool {
    defer { self.isInUse = isInUse }
    return self.isInUse != isInUse
  }

  func makeLanes(upTo last: Int) {
    Self.check(last, as: "a lane")
    while lanes.count <= last { lanes.append(ring.makeLane(wire: index)) }
  }

  func makeDeadlines(upTo last: Int) {
    Self.check(last, as: "a deadline")
    while deadlines.count <= last { deadlines.append(loop.deadlines.makeSlot(wire: index, id: deadlines.count)) }
  }

  /// Room is made for every number below one that is used, so a hash would take all the memory there is.
  private static func check(_ number: Int, as what: String) {
    if !(0..<1 << 24).contains(number) { fatalError("\(number) cannot name \(what); count them from 0") }
  }
}
