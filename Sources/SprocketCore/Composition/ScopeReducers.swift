/// The reducers of one component's scopes. They run before its own, and again for each event that it sends them.
final class ScopeReducers {
  let steps: [Program.Step]
  let frameType: Any.Type
  let eventType: Any.Type

  init(_ steps: [Program.Step], frame: Any.Type, event: Any.Type) {
    (self.steps, frameType, eventType) = (steps, frame, event)
  }
}

extension WireGroup {
  /// The reducers of the scopes in this group, and then that of the component whose wiring it is.
  @usableFromInline func reducer(endingWith own: @escaping Program.Reduce) -> Program.Reduce {
    guard !reducers.isEmpty else { return own }
    let scopes = ScopeReducers(reducers, frame: Frame.self, event: Event.self)
    return { [steps = reducers] frame, event, now, occurred, outlet in
      for step in steps { step.reduce(frame, event, now, occurred, outlet) }
      outlet.scopeReducers = .passUnretained(scopes)
      own(frame, event, now, occurred, outlet)
      outlet.scopeReducers = nil
    }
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
      withUnsafePointer(to: event) { event in
        for step in scopes.steps { step.reduce(frame, event, context.now, context.occurred, outlet) }
      }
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
