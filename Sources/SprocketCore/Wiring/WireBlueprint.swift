/// A wire before it runs. Each loop makes its own copy of the driver from it.
@usableFromInline package struct WireBlueprint {
  package var claims: [Claim]
  /// What enclosing scopes put before the names that the driver uses.
  var prefix: String = ""
  var makeOperations: () -> WireOperations

  @usableFromInline init(_ driver: some Driver, makeOperations: @escaping () -> WireOperations) {
    claims = driver.claims
    self.makeOperations = makeOperations
  }
}

/// A running driver and the model that it last rendered.
@usableFromInline final class DriverBox<D: Driver> {
  // The loop never re-enters a driver, so the run-time check of exclusive access would only cost time.
  @usableFromInline @exclusivity(unchecked) var driver: D
  @usableFromInline @exclusivity(unchecked) var rendered: D.Model?

  @inlinable init(_ driver: D) {
    self.driver = driver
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

  @inlinable @inline(__always)
  init<D: Driver, Event>(_ box: DriverBox<D>, event wrap: ((D.Event) -> Event)?) {
    hasEvents = D.Event.self != Never.self
    stimulate = { stimulus, context in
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
      guard let event = try box.driver.nextEvent(context) else { return .nothing }
      guard let wrap else { return .unheard }
      storage.initializeMemory(as: Event.self, to: wrap(event))
      return .event
    }
  }
}
