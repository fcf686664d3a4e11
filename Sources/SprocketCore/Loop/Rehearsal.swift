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

  /// - Returns: Whether the reducer read a history that is not full.
  package func reduce(_ event: any Sendable, now: Instant, occurred: Instant) -> Bool {
    let frame = loop.program.frame.address
    for history in loop.outlet.histories { history.wasRead = false }
    loop.program.eventType.withAddress(of: event) { loop.program.reduce(frame, $0, now, occurred, loop.outlet) }
    for wire in loop.wires { wire.clearCommands() }
    loop.outlet.forgetActivities()
    return loop.outlet.histories.contains { $0.wasRead && $0.count < $0.capacity }
  }

  /// Adds the frame to each history, as that many steps would.
  package func remember(times: Int = 1) throws {
    let depth = loop.program.wires.reduce(0) { max($0, $1.historyDepth) }
    for _ in 0..<max(min(times, depth), 0) {
      for wire in histories { try wire.observe(nil) }
    }
  }

  package func forgetHistories() {
    for history in loop.outlet.histories { history.count = 0 }
  }
}
