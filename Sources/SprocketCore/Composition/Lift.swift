/// Wraps a child's erased reducers and wires so that they take its parent's frame and event.
struct Lift<Frame, Event, ChildFrame, ChildEvent> {
  let lens: any Lens
  let embed: (ChildEvent) -> Event
  let extract: (Event) -> ChildEvent?

  func apply(to child: some Component<ChildFrame, ChildEvent>, prefix: String) -> WireGroup<Frame, Event> {
    let (inner, id) = (child.wiring.wires, ScopeID())
    var group = WireGroup<Frame, Event>(
      blueprints: inner.blueprints.map { lift($0, scopes: [id] + inner.scopes, prefix) })
    group.scopes = [id] + inner.scopes
    group.reducers = [lift(Program.sequence(inner.reducers + [Program.erase(child.reduce)]), in: id)]
    return group
  }

  private func lift(_ reduce: @escaping Program.Reduce, in scope: ScopeID) -> Program.Reduce {
    { frame, event, now, occurred, outlet in
      withChildEvent(in: event) { event in
        guard let event else { return }
        let outer = outlet.scope
        outlet.scope = scope
        lens.modify(frame) { reduce($0, event, now, occurred, outlet) }
        outlet.scope = outer
      }
    }
  }

  private func lift(_ inner: WireBlueprint, scopes: [ScopeID], _ prefix: String) -> WireBlueprint {
    var outer = inner
    outer.prefix = prefix + inner.prefix
    outer.claims = inner.claims.map { Claim(kind: $0.kind, name: prefix + $0.name) }
    if inner.scopes.isEmpty { outer.scopes = scopes }
    outer.makeOperations = { lift(inner.makeOperations($0)) }
    return outer
  }

  private func lift(_ inner: WireOperations) -> WireOperations {
    var outer = inner
    outer.pull = { storage, context in
      try withUnsafeTemporaryAllocation(of: ChildEvent.self, capacity: 1) { buffer in
        let event = buffer.baseAddress.unsafelyUnwrapped
        let pulled = try inner.pull(event, context)
        if pulled == .event { storage.initializeMemory(as: Event.self, to: embed(event.move())) }
        return pulled
      }
    }
    outer.render = { frame, context in try lens.read(frame) { try inner.render($0, context) } }
    outer.clearCommands = { frame in lens.modify(frame) { inner.clearCommands($0) } }
    outer.restore = { frame, context in try lens.modify(frame) { try inner.restore($0, context) } }
    outer.observe = { frame, event, context in
      try withChildEvent(in: event) { event in try lens.read(frame) { try inner.observe($0, event, context) } }
    }
    return outer
  }

  private func withChildEvent(in event: UnsafeRawPointer?, _ body: (UnsafeRawPointer?) throws -> Void) rethrows {
    guard let event, let child = extract(event.assumingMemoryBound(to: Event.self).pointee) else {
      return try body(nil)
    }
    try withUnsafePointer(to: child) { try body($0) }
  }
}
