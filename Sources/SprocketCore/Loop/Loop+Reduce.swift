// The path of one event: out of the ring, through the reducer and onto the wires.
extension Loop {
  /// Empties the ring. Only taking events fills it, so a render can never overflow it.
  func reduceEvents() throws {
    let (count, first) = (ring.count, ring.oldestTime)
    while let (slot, event, isCurrent) = ring.pop() {
      defer { program.eventType.destroy?(event) }
      if isCurrent { try process(event, from: Int(slot.wire), occurred: slot.time) }
    }
    now = max(now, poller.now)
    if let first { statistics.note(batchOf: count, latency: now.nanoseconds &- first.nanoseconds) }
  }

  @inline(__always) func process(_ event: UnsafeRawPointer, from wire: Int?, occurred: Instant) throws {
    tap?.frameWillChange(by: event, from: wire, now: now, occurred: occurred)
    program.reduce(program.frame.address, event, now, occurred, outlet)
    try finishChange(by: event)
  }

  @inline(__always) func finishChange(by event: UnsafeRawPointer?) throws {
    try render()
    try follow(event)
    tap?.frameDidChange()
  }

  /// Shows the frame to each wire in declared order.
  @inline(__always) private func render() throws {
    let frame = program.frame.address
    isRendering = true
    for index in renderers.indices {
      try renderers[index]._withUnsafeGuaranteedRef { wire in
        if try wire.operations.render(frame, wire.context) { holdingCommands.push(wire.state.index) }
      }
    }
    isRendering = false
    // Only now, because two wires may read the same outbox.
    while let index = holdingCommands.pop() { wires[index].operations.clearCommands(frame) }
    if needsCommit {
      needsCommit = false
      try devices?.commit()
    }
  }

  /// Shows the finished frame to feedbacks, histories and observers. An app with none pays for two tests.
  @inline(__always) private func follow(_ event: UnsafeRawPointer?) throws {
    for wire in followers { try wire.operations.observe(program.frame.address, event, wire.context) }
    if !outlet.activities.isEmpty { outlet.activities.removeAll(keepingCapacity: true) }
  }
}
