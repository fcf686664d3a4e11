/// A program with a stub for each driver and effect, which is what a recording is folded through. Models and triggers
/// are still worked out, so that a trap in one comes again.
package final class Rehearsal {
  private let loop: Loop
  private let histories: [RunningWire]

  package init(_ program: Program, poller: any Poller, log: Log) throws {
    var program = program
    for index in program.wires.indices where program.wires[index].historyDepth == 0 {
      program.wires[index].stub = Stub(keepsInputs: false)
    }
    loop = Loop(program, poller: poller, devices: nil, isSimulated: true, log: log)
    let wires = loop.addDeclaredWires()
    // These are the only wires that a reducer can see.
    histories = zip(program.wires, wires).filter { $0.0.historyDepth > 0 }.map(\.1)
    // `remember` feeds them instead, since the recording may yet overrule the frame.
    loop.followers.replace(
      with: zip(program.wires, wires).filter { $0.historyDepth == 0 && $1.operations.isFollower }.map(\.1))
    for wire in histories { try wire.stimulate(.start) }
  }

  deinit {
    loop.tearDown()
  }

  package func replaceFrame(with frame: any Sendable) {
    loop.program.frame.assign(frame)
  }

  /// Works out every model and trigger for the frame as it is, as the start of a run does.
  package func render() throws {
    try loop.showFrame()
  }

  /// - Returns: Whether the reducer read a history that is not full.
  package func reduce(_ event: any Sendable, now: Instant, occurred: Instant) throws -> Bool {
    for history in loop.outlet.histories { history.wasRead = false }
    loop.now = now
    try loop.program.eventType.withAddress(of: event) { try loop.process($0, occurred: occurred) }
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
