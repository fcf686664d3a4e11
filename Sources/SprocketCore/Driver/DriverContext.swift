/// A driver's access to the loop. Use it only on the loop's thread; from elsewhere use ``waker``.
///
/// Deadlines and lanes are named by small numbers that the driver chooses, counting from 0.
public struct DriverContext {
  @usableFromInline let wire: WireState

  /// The loop's time, which never goes back.
  public var now: Instant { wire.loop.now }

  /// Whether pins and ports are simulated. A driver that opens devices of its own must not do so when this is true.
  public var isSimulated: Bool { wire.loop.isSimulated }

  /// The app's log.
  public var log: Log { wire.loop.outlet.log }

  // MARK: Events

  /// Says that `nextEvent` has something to hand over. It is implied after `start` and each wake.
  public func markReady() {
    wire.loop.markReady(wire)
  }

  /// Takes back this driver's events that are queued but not yet reduced.
  public func withdrawEvents() {
    wire.ownLane.pointee.generation &+= 1
    for lane in wire.lanes.indices { withdrawEvents(inLane: lane) }
  }

  /// Puts the event that `nextEvent` is about to return in a lane, so that it can be withdrawn without the others.
  public func putNextEvent(inLane lane: Int) {
    if !wire.lanes.indices.contains(lane) { wire.makeLanes(upTo: lane) }
    wire.nextLane = wire.lanes[lane]
  }

  /// Takes back the queued events of one lane.
  public func withdrawEvents(inLane lane: Int) {
    if wire.lanes.indices.contains(lane) { wire.lanes[lane].pointee.generation &+= 1 }
  }

  // MARK: Waking

  /// Wakes the driver at `time`, or at once if that has passed. It replaces the deadline with the same `id`.
  public func setDeadline(_ time: Instant, id: Int = 0) {
    if !wire.deadlines.indices.contains(id) { wire.makeDeadlines(upTo: id) }
    wire.loop.deadlines.set(wire.deadlines[id], to: time, now: now)
  }

  /// Cancels a deadline, if it is set.
  public func cancelDeadline(id: Int = 0) {
    if wire.deadlines.indices.contains(id) { wire.loop.deadlines.cancel(wire.deadlines[id]) }
  }

  /// Wakes the driver for as long as `descriptor` is ready. A second call replaces the interest.
  public func watch(_ descriptor: Int32, for interest: Readiness) throws {
    try wire.loop.watches.watch(descriptor, for: interest, wire: wire.index)
  }

  /// Stops watching a descriptor. Call it before closing one.
  public func unwatch(_ descriptor: Int32) {
    wire.loop.watches.unwatch(descriptor)
  }

  /// Sends ``Notice/turnEnded`` once, before the loop next waits: the moment to write what many events gathered.
  public func wakeAtEndOfTurn() {
    wire.loop.wakeAtEndOfTurn(wire)
  }

  /// Asks for ``Notice/hangUp`` or ``Notice/stopping``.
  public func subscribe(to notice: Notice) {
    wire.subscriptions.insert(notice)
  }

  /// A handle with which other threads wake this driver.
  public var waker: Waker { wire.loop.waker(for: wire) }

  /// Stops the app cleanly once the events already queued have been reduced.
  public func requestStop(status: UInt8 = 0) {
    wire.loop.requestStop(status: Int32(status))
  }

  /// One of the driver's own names, after the prefix of any scope that it is in. Names of pins and ports need no such
  /// treatment, but that of a file does, or two copies of a component would share it.
  public func qualified(_ name: String) -> String { wire.prefix + name }
}

// MARK: - For what the other modules build on the loop

extension DriverContext {
  package var devices: (any Devices)? { wire.loop.devices }

  /// The clock at this very moment, which may be later than ``now``.
  package var preciseNow: Instant { max(now, wire.loop.poller.now) }

  /// Whether wires are rendering a frame.
  package var isRendering: Bool { wire.loop.isRendering }

  /// The activities of the current event that came from the wire's own scope or from one within it.
  package func forEachActivity(_ body: (Activity) throws -> Void) rethrows {
    for activity in wire.loop.outlet.activities
    where wire.scopes.isEmpty || wire.scopes.contains(where: { ObjectIdentifier($0) == activity.scope }) {
      try body(activity)
    }
  }

  /// Has the loop clear the model's commands when every wire has rendered, since two may read the same outbox.
  @usableFromInline func holdCommands() {
    wire.loop.holdingCommands.push(wire.index)
    wire.loop.hasChores = true
  }

  /// Starts the helper whose `commit` runs after the seed has been rendered, and whenever one is requested.
  package func startCommitter<Helper: Driver<Never, Never> & AnyObject>(
    _ helper: Helper, commit: @escaping (DriverContext) throws -> Void
  ) throws {
    var operations = WireOperations(DriverBox<Helper, Never>.self, event: nil as ((Never) -> Never)?)
    operations.render = { try commit($1) }
    let committer = wire.loop.add(WireBlueprint(helper, keeping: Never.self, operations))
    wire.loop.committer = committer.state.index
    try wire.loop.start(committer)
  }

  /// Has the loop commit when every wire has rendered.
  package func requestCommit() {
    wire.loop.needsCommit = true
    wire.loop.hasChores = true
  }

  /// The claim that a driver made for one of its names.
  package func declared(_ claim: Claim) throws -> Claim {
    var full = claim
    full.name = qualified(claim.name)
    guard wire.claims.contains(full) else {
      throw Fault(
        .other,
        "a driver opened '\(claim.name)' without declaring it; add .\(claim.kind)(\"\(claim.name)\") to its claims")
    }
    return full
  }

  /// Starts a driver with deadlines and descriptors of its own, which works for this one.
  package func startHelper<Helper: Driver<Never, Never>>(_ helper: Helper) throws {
    try wire.loop.startHelper(helper)
  }

  package func receiveEdges(from source: any EdgeSource) throws {
    guard wire.edges == nil else {
      throw Fault(.other, "a driver called openInputs twice; open all its pins in one call, which orders their edges")
    }
    wire.edges = source
    markReady()
  }
}
