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
    state.running = .passUnretained(self)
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
