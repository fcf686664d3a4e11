/// A wire to asynchronous work: a trigger starts an effect, and what the effect gives comes back as events.
///
/// ```swift
/// Feedback(.change(of: \.query), catch: Event.failed) { query in .found(try await search(query)) }
/// ```
///
/// An effect runs off the loop, in a task of its own, and is cancelled through that task. Once cancelled it delivers
/// nothing more, even what it had already sent. To sleep in time that a test can advance, use ``LoopClock``.
///
/// Every initialiser takes the same options:
/// - `name` is what logs and test stubs call the feedback.
/// - `strategy` says what a new start does to an effect that is still running.
/// - `catch` turns an error into an event. Without it, an error is a line in the log.
public struct Feedback<Frame, Event>: Wiring {
  private let wire: Wire<Frame, Event>

  public var wires: WireGroup<Frame, Event> { return wire.wires }
}

extension Feedback where Event: Sendable {
  /// Makes a feedback whose effect is a function, synchronous or not, that gives at most one event.
  public init<Input: Sendable>(
    _ trigger: Trigger<Frame, Event, Input>, name: String? = nil, strategy: Strategy = .latest,
    catch recover: (@Sendable (any Error) -> Event)? = nil, file: StaticString = #filePath, line: UInt = #line,
    run effect: @escaping @Sendable (Input) async throws -> Event?
  ) {
    self.init(trigger, name, strategy, recover, Origin(file: file, line: line)) { input, _ in try await effect(input) }
  }

  /// Makes a feedback whose effect sends any number of events.
  public init<Input: Sendable>(
    _ trigger: Trigger<Frame, Event, Input>, name: String? = nil, strategy: Strategy = .latest,
    catch recover: (@Sendable (any Error) -> Event)? = nil, file: StaticString = #filePath, line: UInt = #line,
    sending effect: @escaping @Sendable (Input, Send<Event>) async throws -> Void
  ) {
    self.init(trigger, name, strategy, recover, Origin(file: file, line: line)) { input, send in
      try await effect(input, send)
      return nil
    }
  }

  /// Makes a feedback whose effect is an asynchronous sequence, each element of which `event` wraps.
  public init<Input: Sendable, Source: AsyncSequence>(
    _ trigger: Trigger<Frame, Event, Input>, name: String? = nil, strategy: Strategy = .latest,
    event: @escaping @Sendable (Source.Element) -> Event, catch recover: (@Sendable (any Error) -> Event)? = nil,
    file: StaticString = #filePath, line: UInt = #line,
    stream source: @escaping @Sendable (Input) async throws -> Source
  ) where Source: _SendableMetatype, Source.AsyncIterator: _SendableMetatype {
    self.init(trigger, name, strategy, recover, Origin(file: file, line: line)) { input, send in
      for try await element in try await source(input) {
        // Not every sequence looks for cancellation itself.
        try Task.checkCancellation()
        await send(event(element))
      }
      return nil
    }
  }

  private init<Input: Sendable>(
    _ trigger: Trigger<Frame, Event, Input>, _ name: String?, _ strategy: Strategy,
    _ recover: (@Sendable (any Error) -> Event)?, _ origin: Origin,
    effect: @escaping @Sendable (Input, Send<Event>) async throws -> Event?
  ) {
    let name = name ?? "\(origin.file.description.lastPathPart):\(origin.line)"
    var blueprint = WireBlueprint(IdleDriver()) { stub in
      let runner = EffectRunner(name: name, strategy: strategy, recover: recover, effect: effect)
      let watch = trigger.makeWatch()
      let wire = Wire<Frame, Event>(runner, event: { $0 }) { runner, frame, event, context in
        watch(frame, event, context) { order in
          switch order {
          case .start(let input, let key): stub?.note(input) ?? runner.start(input, key: key, context)
          case .cancel(let key): runner.cancel(key: key, context)
          }
        }
      }
      return wire.blueprint.makeOperations(stub)
    }
    (blueprint.givenName, blueprint.origin) = (name, origin)
    wire = Wire(blueprint: blueprint)
  }
}

/// What a feedback does when its trigger fires while its effect is still running.
public struct Strategy: Hashable, Sendable {
  /// Nil cancels the running effect.
  let limit: Int?

  /// Cancels the running effect, and starts again.
  public static var latest: Strategy { Strategy(limit: nil) }

  /// Lets effects run side by side, up to `limit`. A start beyond that fails with ``TooManyEffects``.
  public static func concurrent(limit: Int) -> Strategy { Strategy(limit: max(limit, 1)) }
}

/// An effect was not started, because as many as its feedback's ``Strategy`` allows were running.
public struct TooManyEffects: Error, Hashable, CustomStringConvertible {
  /// The strategy's limit.
  public let limit: Int

  /// Makes the error, for a test to send.
  public init(limit: Int) {
    self.limit = limit
  }

  public var description: String { "it was not started, because the limit of \(limit) running at once was reached" }
}

/// How an effect sends events: `await send(.progress(0.5))`. It waits while the loop is behind, so nothing is lost.
public struct Send<Event: Sendable>: Sendable {
  let deliver: @Sendable (Event) async -> Void

  /// Sends an event. After the effect has been cancelled or has returned, this does nothing.
  public func callAsFunction(_ event: Event) async {
    await deliver(event)
  }
}

#if compiler(>=6.2)
  /// True of every type that is not tied to an actor. Swift 6.0 has no name for it.
  public typealias _SendableMetatype = SendableMetatype
#else
  /// True of every type that is not tied to an actor. Swift 6.0 has no name for it.
  public typealias _SendableMetatype = Any
#endif
