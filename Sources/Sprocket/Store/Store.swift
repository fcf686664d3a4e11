/// A loop with no hardware and no `@main`, inside any Swift program, and the handle through which to use it.
///
/// ```swift
/// let store = Store(seed: 0) { (count: inout Int, step: Int, _) in count += step }
/// await store.sendWhenReady(1)
/// for await count in store.frames { … }
/// ```
///
/// The loop has a thread of its own. It stops at ``stop()``, when its app exits, or when its last handle has gone.
public struct Store<Frame: Sendable, Event: Sendable>: Sendable {
  private let engine: StoreEngine
  private let read: @Sendable () -> Frame
  private let attach: @Sendable (Listener<Frame>) -> Subscription
  private let post: @Sendable (Event, Origin) -> SendResult
  private let postWhenReady: @Sendable (Event, Origin) async -> SendResult

  /// Starts an app. Time drivers and feedbacks work; a driver that needs a pin or a port ends it with a fault.
  /// - Parameters:
  ///   - app: The app.
  ///   - capacity: How many events may wait to be reduced.
  ///   - logLevel: The least that is logged to standard error.
  ///   - trace: Sees each action, reduction, change and activity. It must not block.
  public init(
    _ app: some App<Frame, Event>, capacity: Int = 256, logLevel: Log.Level = .info,
    trace: (@Sendable (Trace) -> Void)? = nil, file: StaticString = #filePath, line: UInt = #line
  ) {
    self.init(
      StoreParts(app, seed: app.seed, capacity: capacity, trace: trace, origin: Origin(file: file, line: line)),
      logLevel)
  }

  /// Starts a reducer, with any wiring. The options are those of the initialiser for an app.
  public init(
    seed: Frame, capacity: Int = 256, logLevel: Log.Level = .info, trace: (@Sendable (Trace) -> Void)? = nil,
    file: StaticString = #filePath, line: UInt = #line,
    reduce: @escaping @Sendable (inout Frame, Event, Context) -> Void,
    @WiringBuilder<Frame, Event> wiring: @escaping @Sendable () -> WireGroup<Frame, Event> = { WireGroup {} }
  ) {
    let component = ClosureComponent(reducer: reduce, makeWiring: wiring)
    self.init(
      StoreParts(component, seed: seed, capacity: capacity, trace: trace, origin: Origin(file: file, line: line)),
      logLevel)
  }

  private init(_ parts: StoreParts<Frame, Event>, _ logLevel: Log.Level) {
    let (inbox, publisher) = (parts.inbox, parts.publisher)
    let log = LiveLog()
    engine = StoreEngine(parts.program, log: log.log(threshold: logLevel), trace: parts.trace) {
      log.finish()
      inbox.close()
      publisher.finish()
    }
    read = { publisher.frame }
    attach = { publisher.attach($0) }
    post = { inbox.send(Sent(event: $0, origin: $1)) }
    postWhenReady = { await inbox.sendWhenReady(Sent(event: $0, origin: $1)) }
  }

  private init<ParentFrame, ParentEvent>(
    _ parent: Store<ParentFrame, ParentEvent>, frame: @escaping @Sendable (ParentFrame) -> Frame,
    event: @escaping @Sendable (Event) -> ParentEvent
  ) {
    engine = parent.engine
    read = { frame(parent.read()) }
    attach = { parent.attach($0.pulledBack(frame)) }
    post = { parent.post(event($0), $1) }
    postWhenReady = { await parent.postWhenReady(event($0), $1) }
  }

  /// A handle on part of the same loop, for code that should know only that part.
  public func scope<ChildFrame, ChildEvent>(
    frame: @escaping @Sendable (Frame) -> ChildFrame, event: @escaping @Sendable (ChildEvent) -> Event
  ) -> Store<ChildFrame, ChildEvent> {
    Store<ChildFrame, ChildEvent>(self, frame: frame, event: event)
  }

  // MARK: Sending

  /// Queues an event without blocking, and says whether it did.
  public func send(_ event: Event, file: StaticString = #filePath, line: UInt = #line) -> SendResult {
    post(event, Origin(file: file, line: line))
  }

  /// Queues an event, waiting for room if need be.
  @discardableResult
  public func sendWhenReady(_ event: Event, file: StaticString = #filePath, line: UInt = #line) async -> SendResult {
    await postWhenReady(event, Origin(file: file, line: line))
  }

  /// Runs a named action, which may read the frame, wait, and send events. It is cancelled if the loop stops.
  @discardableResult public func perform<Result: Sendable>(
    _ name: String, file: StaticString = #filePath, line: UInt = #line,
    action: @escaping @Sendable (Store) async throws -> Result
  ) -> Task<Result, any Error> {
    engine.perform(name, origin: Origin(file: file, line: line)) { try await action(self) }
  }

  // MARK: Observing

  /// The frame after the last event that was reduced.
  public var frame: Frame { read() }

  /// Calls `observer` on the loop's thread with the current frame and then with each later one. It must not block.
  public func observe(_ observer: @escaping @Sendable (Frame) -> Void) -> Subscription {
    attach(Listener(frame: observer))
  }

  /// The current frame and each later one, until the loop stops. A reader that falls hundreds behind misses the
  /// oldest, so it always ends on the last frame.
  public var frames: AsyncStream<Frame> {
    stream(.bufferingNewest(256)) { stream in Listener(frame: { stream.yield($0) }) }
  }

  /// A part of the current frame, and then each new value that it takes. It is buffered as ``frames`` is.
  public func changes<Value: Equatable & Sendable>(of part: @escaping @Sendable (Frame) -> Value) -> AsyncStream<Value>
  {
    stream(.bufferingNewest(256)) { stream in
      let changes = ChangeFilter<Value>()
      return Listener(frame: { if case let value = part($0), changes.admits(value) { stream.yield(value) } })
    }
  }

  /// The activities of a type that the reducer emits from now on. Those that find a reader `capacity` behind are
  /// dropped, and the log says so.
  public func activities<Value: Sendable>(of _: Value.Type, capacity: Int = 256) -> AsyncStream<Value> {
    stream(.bufferingOldest(capacity)) { [log = engine.log] stream in
      Listener(activity: {
        guard let value = $0 as? Value, case .dropped = stream.yield(value) else { return }
        log.warning("an activity of type \(Value.self) was dropped: its reader is \(capacity) behind")
      })
    }
  }

  private func stream<Element: Sendable>(
    _ policy: AsyncStream<Element>.Continuation.BufferingPolicy,
    _ makeListener: (AsyncStream<Element>.Continuation) -> Listener<Frame>
  ) -> AsyncStream<Element> {
    let (stream, continuation) = AsyncStream.makeStream(of: Element.self, bufferingPolicy: policy)
    var listener = makeListener(continuation)
    listener.end = { continuation.finish() }
    let subscription = attach(listener)
    // A stream is a handle too: it keeps the loop running.
    continuation.onTermination = { [engine] _ in withExtendedLifetime(engine) { subscription.cancel() } }
    return stream
  }

  // MARK: Ending

  /// Stops the loop once the events sent so far have been reduced, and waits for that.
  /// - Throws: The fault that ended the loop, if one did.
  public func stop() async throws {
    engine.requestStop()
    try await engine.finished()
  }

  /// Waits until the loop has stopped, and returns its exit status.
  /// - Throws: The fault that ended the loop, if one did.
  @discardableResult public func finished() async throws -> Int32 {
    try await engine.finished()
  }
}
