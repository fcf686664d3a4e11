// Changes to the frame that no driver caused: those of a monitor, and those of a replay.
extension Loop {
  /// Reduces an event of the app's type at once. Call it only from the wake of a helper.
  package func inject(_ event: any Sendable) throws {
    try program.eventType.withAddress(of: event) { try process($0, from: nil, occurred: now) }
  }

  /// Puts another frame in place and renders it. Call it only from the wake of a helper.
  package func replaceFrame(with frame: any Sendable) throws {
    tap?.frameWillChange(by: nil, from: nil, now: now, occurred: now)
    program.frame.assign(frame)
    try finishChange(by: nil)
  }
}

/// A program's reducer with none of its drivers, which is what a recording is folded through.
package final class Rehearsal {
  private let loop: Loop
  private let histories: [RunningWire]

  package init(_ program: Program, poller: any Poller, log: Log) throws {
    loop = Loop(program, poller: poller, devices: nil, isSimulated: true, log: log)
    let wires = loop.addDeclaredWires()
    // These are the only wires that a reducer can see.
    histories = zip(program.wires, wires).filter { $0.0.historyDepth > 0 }.map(\.1)
    for wire in histories { try wire.stimulate(.start) }
  }

  deinit {
    loop.tearDown()
  }

  package func replaceFrame(with frame: any Sendable) {
    loop.program.frame.assign(frame)
  }

  package func reduce(_ event: any Sendable, now: Instant, occurred: Instant) {
    let frame = loop.program.frame.address
    loop.program.eventType.withAddress(of: event) { loop.program.reduce(frame, $0, now, occurred, loop.outlet) }
    for wire in loop.wires { wire.operations.clearCommands(frame) }
    loop.outlet.activities.removeAll()
  }

  /// Adds the frame to each history.
  package func remember() throws {
    for wire in histories { try wire.operations.observe(loop.program.frame.address, nil, wire.context) }
  }
}
