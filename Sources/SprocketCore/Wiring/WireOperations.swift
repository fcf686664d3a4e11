/// Everything that the loop does to a driver apart from rendering it and taking its events.
@usableFromInline enum Stimulus {
  case start
  case edge(Edge)
  case deadline(id: Int)
  case descriptor(Int32, Readiness)
  case notice(Notice)
  case stop
}

/// One wire, as closures over the erased frame and event. They find their driver through the context.
///
/// None is optional, because unwrapping an optional closure can allocate.
@usableFromInline struct WireOperations {
  @usableFromInline typealias Render = (_ frame: UnsafeMutableRawPointer, DriverContext) throws -> Void
  /// Puts up to `allowance` events in the ring, with `events` as its storage, and returns how many more it could have.
  @usableFromInline typealias Pull = (_ events: UnsafeMutableRawPointer, _ allowance: Int, DriverContext) throws -> Int
  /// The event is nil for the seed, and for an event outside the wire's scope.
  @usableFromInline typealias Observe = (
    _ frame: UnsafeMutableRawPointer, _ event: UnsafeRawPointer?, DriverContext
  ) throws -> Void

  /// The `DriverBox`, once the wire is in a loop.
  @usableFromInline var box: AnyObject?
  /// False for a driver that never emits, which need not be asked.
  @usableFromInline let hasEvents: Bool
  @usableFromInline var stimulate: (Stimulus, DriverContext) throws -> Void
  @usableFromInline var pull: Pull
  /// Whether the wire has an `event:`.
  @usableFromInline let isHeard: Bool

  @usableFromInline var hasModel: Bool = false
  /// How far into the frame the address lies that the closures below are given.
  @usableFromInline var offset: Int = 0
  /// Renders the model if it has changed.
  @usableFromInline var render: Render = { _, _ in }
  /// The same, and maybe quicker, once the seed has been rendered. It need not heed a stub.
  @usableFromInline var renderAgain: Render = { _, _ in }

  @usableFromInline var clearsCommands: Bool = false
  @usableFromInline var clearCommands: (_ frame: UnsafeMutableRawPointer) -> Void = { _ in }

  @usableFromInline var restoresModel: Bool = false
  @usableFromInline var restore: Render = { _, _ in }

  @usableFromInline var isFollower: Bool = false
  /// Runs once commands have been cleared.
  @usableFromInline var observe: Observe = { _, _, _ in }

  @inlinable init<D: Driver, Kept>(_: DriverBox<D, Kept>.Type, pull: @escaping Pull, isHeard: Bool) {
    hasEvents = D.Event.self != Never.self
    stimulate = { stimulus, context in try DriverBox<D, Kept>.with(context) { try $0.stimulate(stimulus, context) } }
    (self.pull, self.isHeard) = (pull, isHeard)
  }

  @inlinable init<D: Driver, Kept, Event>(_ box: DriverBox<D, Kept>.Type, event: ((D.Event) -> Event)?) {
    self.init(box, pull: box.puller(wrapping: event), isHeard: event != nil)
  }

  @inlinable mutating func show(_ render: @escaping Render) {
    hasModel = true
    self.render = render
    renderAgain = render
  }

  @inlinable mutating func follow(_ observe: @escaping Observe) {
    isFollower = true
    self.observe = observe
  }

  /// The same operations, for a frame that theirs is a part of.
  @usableFromInline func focused(through lens: Lens) -> WireOperations {
    var outer = self
    if let offset = lens.offset {
      outer.offset += offset
      return outer
    }
    outer.offset = 0
    let (read, modify, offset) = (lens.read, lens.modify, offset)
    outer.render = { [render] frame, context in try read(frame) { try render($0 + offset, context) } }
    outer.renderAgain = { [renderAgain] frame, context in try read(frame) { try renderAgain($0 + offset, context) } }
    outer.clearCommands = { [clearCommands] frame in try? modify(frame) { clearCommands($0 + offset) } }
    outer.restore = { [restore] frame, context in try modify(frame) { try restore($0 + offset, context) } }
    outer.observe = { [observe] frame, event, context in try read(frame) { try observe($0 + offset, event, context) } }
    return outer
  }
}
