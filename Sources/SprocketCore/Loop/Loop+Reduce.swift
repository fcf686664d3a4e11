// The path of one event: out of the ring, through the reducer and onto the wires.
extension Loop {
  /// Empties the ring. Only taking events fills it, so a render can never overflow it.
  func reduceEvents() throws {
    guard let first = ring.oldestTime else { return }
    let count = ring.count
    isRendering = true
    if tap == nil, followers.isEmpty { try drainUnwatched() } else { try drainWatched() }
    isRendering = false
    outlet.forgetActivities()
    now = max(now, poller.now)
    statistics.note(batchOf: count, latency: now.nanoseconds &- first.nanoseconds)
  }

  // Two copies of one loop, so that an app which nothing watches does not ask at every event.
  @inline(never) private func drainUnwatched() throws { try drainRing(isWatched: false) }
  @inline(never) private func drainWatched() throws { try drainRing(isWatched: true) }

  @inline(__always) private func drainRing(isWatched: Bool) throws {
    let (frame, keepsEvents): (UnsafeMutableRawPointer, Bool) = (program.frame.address, isWatched && !followers.isEmpty)
    while let (slot, event) = ring.pop() {
      guard slot.isCurrent else {
        program.eventType.destroy(event)
        continue
      }
      if isWatched { tap?.frameWillChange(by: event, from: slot.lane.pointee.wire, now: now, occurred: slot.time) }
      defer { if keepsEvents { program.eventType.destroy(event) } }
      try reduce(taking: keepsEvents ? copy(event) : event, occurred: slot.time, into: frame)
      if isWatched { try showFollowers(after: keepsEvents ? event : nil) }
    }
  }

  /// Reduces an event that did not come through the ring.
  func process(_ event: UnsafeRawPointer, occurred: Instant) throws {
    isRendering = true
    defer { isRendering = false }
    tap?.frameWillChange(by: event, from: nil, now: now, occurred: occurred)
    try reduce(taking: copy(event), occurred: occurred, into: program.frame.address)
    try showFollowers(after: event)
  }

  /// The reducer takes its event, so it gets a copy of one that followers have yet to see.
  private func copy(_ event: UnsafeRawPointer) -> UnsafeMutableRawPointer {
    program.eventType.copy(event, ring.spare)
    return ring.spare
  }

  /// The way of every event.
  @inline(__always)
  private func reduce(taking event: UnsafeMutableRawPointer, occurred: Instant, into frame: UnsafeMutableRawPointer)
    throws
  {
    if let scopes = program.scopes.map(Unmanaged.passUnretained) {
      ScopeReducers.reduce(scopes, frame, event, now, occurred, outlet) {
        program.reduce(frame, event, now, occurred, outlet)
      }
    } else {
      program.reduce(frame, event, now, occurred, outlet)
    }
    try renderers.visit { try $0.renderAgain() }
    if hasChores { try finishRender() }
  }

  /// Shows every wire a frame that no event led to: the seed, or one from a monitor.
  func showFrame() throws {
    isRendering = true
    defer { isRendering = false }
    try renderers.visit { try $0.render() }
    if hasChores { try finishRender() }
    try showFollowers(after: nil)
  }

  /// Followers come after the commit, so what they switch is not held back for one.
  @inline(never) private func showFollowers(after event: UnsafeRawPointer?) throws {
    isRendering = false
    defer { isRendering = true }
    try followers.visit { try $0.observe(event) }
    outlet.forgetActivities()
    tap?.frameDidChange()
  }

  @inline(__always) private func finishRender() throws {
    hasChores = false
    while let holder = commandHolder {
      holder._withUnsafeGuaranteedRef {
        commandHolder = $0.earlierCommandHolder
        $0.running.unsafelyUnwrapped._withUnsafeGuaranteedRef { $0.clearCommands() }
      }
    }
    guard needsCommit else { return }
    needsCommit = false
    try commit.map(Unmanaged.passUnretained)?._withUnsafeGuaranteedRef { try $0.run() }
  }
}
