/// A driver's access to the loop. Use it only on the loop's thread; from elsewhere use ``waker``.
///
/// Deadlines and lanes are named by small numbers that the driver chooses, counting from 0.
public struct DriverContext {
  @usableFromInline let wire: WireState

  /// The loop's time, which never goes back.
  public var now: Instant { wire.loop.now }

  /// Whether devices are simulated. A driver that opens something of its own must not do so when this is true.
  public var isSimulated: Bool { wire.loop.isSimulated }

  /// The clock at this very moment, which may be later than ``now``.
  public var preciseNow: Instant { max(now, wire.loop.poller.now) }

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
    assert(wire.loop.poller.isOwnThread, "a driver's context was used off the loop's thread; use its waker there")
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

  /// One of the driver's own names, after the prefix of any scope that it is in. Names of devices need no such
  /// treatment, but that of a file does, or two copies of a component would share it.
  public func qualified(_ name: String) -> String { wire.prefix + name }
}

// MARK: - For what the library builds on the loop

extension DriverContext {
  package var devices: (any Devices)? { wire.loop.devices }

  /// The activities of the current event that came from the wire's own scope or from one within it.
  package func forEachActivity(_ body: (Activity) throws -> Void) rethrows {
    for activity in wire.loop.outlet.activities
    where wire.scopes.isEmpty || wire.scopes.contains(where: { ObjectIdentifier($0) == activity.scope }) {
      try body(activity)
    }
  }

  /// Has the loop clear the model's commands when every wire has rendered, since two may read the same outbox.
  @inlinable func holdCommands() {
    wire.earlierCommandHolder = wire.loop.commandHolder
    wire.loop.commandHolder = .passUnretained(wire)
    wire.loop.hasChores = true
  }

  /// What the driver has claimed, with the prefix of any scope that it is in.
  package var claims: [Claim] { wire.claims }
}
