// The path of one event: out of the ring, through the reducer and onto the wires.
extension Loop {
  /// Empties the ring. Only taking events fills it, so a render can never overflow it.
  func reduceEvents() throws {
    guard let first = ring.oldestTime else { return }
    let count = ring.count
    if tap == nil, followers.isEmpty {
      try renderers.withUnsafeBufferPointer(reduceUnwatched)
    } else {
      try drainRing { try process($0, from: $1.lane.pointee.wire, occurred: $1.time) }
    }
    now = max(now, poller.now)
    statistics.note(batchOf: count, latency: now.nanoseconds &- first.nanoseconds)
  }

  @inline(__always) private func drainRing(_ body: (UnsafeRawPointer, EventRing.Slot) throws -> Void) rethrows {
    while let (slot, event) = ring.pop() {
      defer { if program.eventType.needsDestroying { program.eventType.destroy(event) } }
      if slot.isCurrent { try body(event, slot) }
    }
  }

  /// `process`, less the steps that have nothing to do when nothing is looking on.
  @inline(never) private func reduceUnwatched(_ renderers: UnsafeBufferPointer<Unmanaged<RunningWire>>) throws {
    let frame = program.frame.address
    // No driver runs between two renders, and no wire follows the activities.
    isRendering = true
    try drainRing { event, slot in
      program.reduce(frame, event, now, slot.time, outlet)
      for wire in renderers { try wire._withUnsafeGuaranteedRef { try $0.renderAgain() } }
      if hasChores { try finishRender() }
    }
    isRendering = false
    outlet.forgetActivities()
  }

  /// Reduces one event, with a recording, feedbacks, histories and observers looking on.
  func process(_ event: UnsafeRawPointer, from wire: Int?, occurred: Instant) throws {
    tap?.frameWillChange(by: event, from: wire, now: now, occurred: occurred)
    program.reduce(program.frame.address, event, now, occurred, outlet)
    try showFrame(after: event)
  }

  /// Shows the frame to each wire in declared order, and then to those that follow it.
  func showFrame(after event: UnsafeRawPointer? = nil) throws {
    isRendering = true
    for wire in renderers { try wire._withUnsafeGuaranteedRef { try event == nil ? $0.render() : $0.renderAgain() } }
    isRendering = false
    if hasChores { try finishRender() }
    for wire in followers { try wire.observe(event) }
    outlet.forgetActivities()
    tap?.frameDidChange()
  }

  @inline(never) private func finishRender() throws {
    hasChores = false
    while let index = holdingCommands.pop() { withWire(index) { $0.clearCommands() } }
    guard needsCommit else { return }
    needsCommit = false
    if let committer { try withWire(committer) { try $0.render() } }
  }
}
