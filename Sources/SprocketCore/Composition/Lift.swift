/// Wraps a child's erased reducers and wires so that they take its parent's frame and event.
@usableFromInline struct Lift {
  /// From the child's frame outwards to the parent's.
  private let lenses: [Lens]
  private let childEvent: ErasedType
  private let parentStride: Int
  /// Moves a child's event to uninitialised memory, as one of the parent's.
  private let embed: (_ child: UnsafeMutableRawPointer, _ parent: UnsafeMutableRawPointer) -> Void
  /// Puts the child's event in uninitialised memory, if there is one in the parent's.
  private let extract: (_ parent: UnsafeRawPointer, _ child: UnsafeMutableRawPointer) -> Bool

  @usableFromInline init(
    lenses: [Lens], childEvent: ErasedType, parentStride: Int,
    embed: @escaping (UnsafeMutableRawPointer, UnsafeMutableRawPointer) -> Void,
    extract: @escaping (UnsafeRawPointer, UnsafeMutableRawPointer) -> Bool
  ) {
    self.lenses = lenses
    self.childEvent = childEvent
    self.parentStride = parentStride
    self.embed = embed
    self.extract = extract
  }

  /// This much is specialised in the app's module. The rest need not be.
  @inlinable static func apply<Frame, Event, Child: Component>(
    to child: Child, through lenses: [Lens], prefix: String, embed: @escaping (Child.Event) -> Event,
    extract: @escaping (Event) -> Child.Event?
  ) -> WireGroup<Frame, Event> {
    let lift = Lift(
      lenses: lenses, childEvent: ErasedType(Child.Event.self), parentStride: MemoryLayout<Event>.stride,
      embed: { $1.initializeMemory(as: Event.self, to: embed($0.assumingMemoryBound(to: Child.Event.self).move())) },
      extract: { parent, child in
        guard let event = extract(parent.assumingMemoryBound(to: Event.self).pointee) else { return false }
        child.initializeMemory(as: Child.Event.self, to: event)
        return true
      })
    return lift.apply(to: child.wiring.wires, reduce: Program.reducer(of: child), prefix: prefix)
  }

  @usableFromInline func apply<Frame, Event>(
    to inner: WireGroup<some Any, some Any>, reduce: @escaping Program.Reduce, prefix: String
  ) -> WireGroup<Frame, Event> {
    let id = ScopeID()
    var group = WireGroup<Frame, Event>(
      blueprints: inner.blueprints.map { lift($0, scopes: [id] + inner.scopes, prefix) })
    group.scopes = [id] + inner.scopes
    group.reducers = [Program.Step(lift(inner.reducer(endingWith: reduce), in: id))]
    return group
  }

  private func lift(_ reduce: @escaping Program.Reduce, in scope: ScopeID) -> Program.Reduce {
    var focused = reduce
    var offset = 0
    for lens in lenses {
      guard lens.offset == nil else {
        offset += lens.offset ?? 0
        continue
      }
      focused = { [inner = focused, modify = lens.modify, offset] frame, event, now, occurred, outlet in
        try? modify(frame) { inner($0 + offset, event, now, occurred, outlet) }
      }
      offset = 0
    }
    let staging = Staging(of: childEvent, count: 1)
    return {
      [focused, offset, extract, destroy = childEvent.destroy, load = childEvent.load]
      frame, event, now, occurred, outlet in
      guard extract(event, staging.events) else { return }
      if outlet.isSending { outlet.note(sent: load(staging.events), to: scope) }
      let outer = outlet.scope
      outlet.scope = ObjectIdentifier(scope)
      focused(frame + offset, staging.events, now, occurred, outlet)
      outlet.scope = outer
      destroy(staging.events)
    }
  }

  private func lift(_ inner: WireBlueprint, scopes: [ScopeID], _ prefix: String) -> WireBlueprint {
    var outer = inner
    outer.prefix = prefix + inner.prefix
    outer.claims = inner.claims.map { $0.renamed(prefix + $0.name) }
    if inner.scopes.isEmpty { outer.scopes = scopes }
    outer.makeOperations = { lift(inner.makeOperations($0)) }
    return outer
  }

  private func lift(_ inner: WireOperations) -> WireOperations {
    var outer = lenses.reduce(inner) { $0.focused(through: $1) }
    // The child's wire puts its events here, at their places in the ring, until they have been made the parent's.
    let staging = Staging(of: childEvent, count: EventRing.capacity)
    outer.pull = { [pull = inner.pull, embed, parentStride, stride = childEvent.stride] events, allowance, context in
      let first = context.wire.ring.tail
      defer {
        for position in first..<context.wire.ring.tail {
          let index = EventRing.index(of: position)
          embed(staging.events + index &* stride, events + index &* parentStride)
        }
      }
      return try pull(staging.events, allowance, context)
    }
    outer.observe = { [observe = outer.observe, extract, destroy = childEvent.destroy] frame, event, context in
      guard let event, extract(event, staging.events) else { return try observe(frame, nil, context) }
      defer { destroy(staging.events) }
      try observe(frame, staging.events, context)
    }
    return outer
  }

  /// Room for a child's events, which is empty between calls.
  private final class Staging {
    let events: UnsafeMutableRawPointer

    init(of type: ErasedType, count: Int) {
      events = type.allocate(count: count)
    }

    deinit {
      events.deallocate()
    }
  }
}
