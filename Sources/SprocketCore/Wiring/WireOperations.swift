/// A running driver and the model that it last rendered.
@usableFromInline final class DriverBox<D: Driver> {
  // The loop never re-enters a driver, so the run-time check of exclusive access would only cost time.
  @usableFromInline @exclusivity(unchecked) var driver: D
  @usableFromInline @exclusivity(unchecked) var rendered: D.Model?
  @usableFromInline let stub: Stub?

  @inlinable init(_ driver: D, stub: Stub? = nil) {
    self.driver = driver
    self.stub = stub
  }

  @inlinable func render(_ model: D.Model, _ context: DriverContext) throws {
    if let stub { stub.note(model) } else { try driver.render(model, context) }
  }

  /// Renders a model unless it is the one that was last rendered.
  @inlinable @inline(__always)
  func render(_ model: D.Model, if changed: (D.Model, D.Model) -> Bool, _ context: DriverContext) throws {
    if let rendered, !changed(rendered, model) { return }
    rendered = model
    try render(model, context)
  }

  @inlinable func nextEvent(_ context: DriverContext) throws -> D.Event? {
    if let stub { stub.nextEvent() } else { try driver.nextEvent(context) }
  }
}

/// Everything that the loop does to a driver apart from rendering it and taking its events.
@usableFromInline enum Stimulus {
  case start
  case edge(Edge)
  case deadline(id: Int)
  case descriptor(Int32, Readiness)
  case notice(Notice)
  case stop
}

/// One running wire, as closures over the erased frame and event.
@usableFromInline struct WireOperations {
  @usableFromInline enum Pulled {
    case nothing
    /// The storage now holds an event of the app's type.
    case event
    /// The driver had an event that the app does not listen to.
    case unheard
  }

  /// False for a driver that never emits, which need not be asked.
  @usableFromInline let hasEvents: Bool
  @usableFromInline var stimulate: (Stimulus, DriverContext) throws -> Void
  @usableFromInline var pull: (_ storage: UnsafeMutableRawPointer, DriverContext) throws -> Pulled
  /// A flag beside closures that are never nil, because unwrapping an optional closure can allocate.
  @usableFromInline var hasModel: Bool = false
  /// Renders the model if it changed. Returns whether the frame now holds commands to clear.
  @usableFromInline var render: (_ frame: UnsafeMutableRawPointer, DriverContext) throws -> Bool = { _, _ in false }
  @usableFromInline var clearCommands: (_ frame: UnsafeMutableRawPointer) -> Void = { _ in }
  var restore: (_ frame: UnsafeMutableRawPointer, DriverContext) throws -> Void = { _, _ in }

  typealias Observe = (_ frame: UnsafeMutableRawPointer, _ event: UnsafeRawPointer?, DriverContext) throws -> Void

  @usableFromInline var isFollower: Bool = false
  /// Runs once commands have been cleared. The event is nil for the seed, and for an event outside the wire's scope.
  @usableFromInline var observe: (UnsafeMutableRawPointer, UnsafeRawPointer?, DriverContext) throws -> Void = {
    _, _, _ in
  }

  mutating func follow(_ observe: @escaping Observe) {
    isFollower = true
    self.observe = observe
  }

  @inlinable @inline(__always)
  init<D: Driver, Event>(_ box: DriverBox<D>, event wrap: ((D.Event) -> Event)?) {
    hasEvents = D.Event.self != Never.self
    stimulate = { stimulus, context in
      if let stub = box.stub { return stub.stimulate(stimulus, context, eventType: D.Event.self) }
      switch stimulus {
      case .start: try box.driver.start(context)
      case .edge(let edge): try box.driver.wake(edge: edge, context)
      case .deadline(let id): try box.driver.wake(deadline: id, context)
      case .descriptor(let descriptor, let readiness): try box.driver.wake(descriptor: descriptor, readiness, context)
      case .notice(let notice): try box.driver.wake(notice: notice, context)
      case .stop: box.driver.stop(context)
      }
    }
    pull = { storage, context in
      guard let event = try box.nextEvent(context) else { return .nothing }
      guard let wrap else { return .unheard }
      storage.initializeMemory(as: Event.self, to: wrap(event))
      return .event
    }
  }
}
