/// The reducers of one component's scopes. They run before its own, and again for each event that it sends them.
@usableFromInline final class ScopeReducers {
  private let children: BorrowedList<ChildReducer> = BorrowedList()
  let frameType: Any.Type
  let eventType: Any.Type

  /// Nil for a wiring with no scopes.
  @usableFromInline init?<Frame, Event>(of wiring: WireGroup<Frame, Event>) {
    guard !wiring.reducers.isEmpty else { return nil }
    (frameType, eventType) = (Frame.self, Event.self)
    children.replace(with: wiring.reducers)
  }

  /// Runs some scopes, and then the `own` reducer of their component, which may send to them.
  @inline(__always) static func reduce(
    _ scopes: Unmanaged<ScopeReducers>, _ frame: UnsafeMutableRawPointer, _ event: UnsafeRawPointer, _ now: Instant,
    _ occurred: Instant, _ outlet: ReducerOutlet, then own: () -> Void
  ) {
    scopes._withUnsafeGuaranteedRef { $0.reduce(frame, event, now, occurred, outlet) }
    outlet.scopeReducers = scopes
    own()
    outlet.scopeReducers = nil
  }

  @inline(__always) func reduce(
    _ frame: UnsafeMutableRawPointer, _ event: UnsafeRawPointer, _ now: Instant, _ occurred: Instant,
    _ outlet: ReducerOutlet
  ) {
    children.visit { $0.offer(frame, event, now, occurred, outlet, $0) }
  }
}

extension Component {
  /// From `reduce`, has this component's scopes reduce an event now.
  ///
  /// ```swift
  /// case .rain: sendToScopes(.lawn(.close), &frame, context)
  /// ```
  ///
  /// The frame has changed when this returns, and is rendered once, with the event that is being reduced. The child's
  /// feedbacks hear the event, but this component's own reducer does not.
  public func sendToScopes(_ event: Event, _ frame: inout Frame, _ context: Context) {
    let outlet = context.outlet
    guard let held = outlet.scopeReducers.take() else { return }
    let (scopes, wasSending) = (held.takeUnretainedValue(), outlet.isSending)
    guard scopes.frameType == Frame.self, scopes.eventType == Event.self else {
      fatalError("\(Self.self) sends to its scopes, but its reducer was called by hand; send to it with sendToScopes")
    }
    outlet.isSending = true
    withUnsafeMutablePointer(to: &frame) { frame in
      withUnsafePointer(to: event) { scopes.reduce(frame, $0, context.now, context.occurred, outlet) }
    }
    (outlet.scopeReducers, outlet.isSending) = (held, wasSending)
  }
}

extension DriverContext {
  /// The events that parents have sent to this wire's scope, while the current one was reduced.
  func forEachSentEvent(_ body: (any Sendable) -> Void) {
    for sent in wire.loop.outlet.sentEvents where sent.scope === wire.scopes.first { body(sent.event) }
  }
}
