/// Wraps a child's erased wires so that they take its parent's frame and event.
@usableFromInline struct Lift {
  /// Makes the child's events at some positions of the ring the parent's, at the same positions of its storage.
  @usableFromInline typealias Embed = (
    _ child: UnsafeMutableRawPointer, _ parent: UnsafeMutableRawPointer, _ positions: Range<Int>
  ) -> Void

  /// From the child's frame outwards to the parent's.
  private let lenses: [Lens]
  private let childEvent: ErasedType
  private let embed: Embed
  /// Puts the child's event in uninitialised memory, if there is one in the parent's.
  private let extract: (_ parent: UnsafeRawPointer, _ child: UnsafeMutableRawPointer) -> Bool

  @usableFromInline init(
    lenses: [Lens], childEvent: ErasedType, embed: @escaping Embed,
    extract: @escaping (UnsafeRawPointer, UnsafeMutableRawPointer) -> Bool
  ) {
    self.lenses = lenses
    self.childEvent = childEvent
    self.embed = embed
    self.extract = extract
  }

  /// This much is inlined into the app, so that the compiler folds the app's closures into these.
  @inlinable @inline(__always) static func apply<Frame, Event, Child: Component>(
    to child: Child, through lenses: [Lens], prefix: String, embed: @escaping (Child.Event) -> Event,
    extract: @escaping (Event) -> Child.Event?
  ) -> WireGroup<Frame, Event> {
    let lift: Lift = Lift(
      lenses: lenses, childEvent: ErasedType(Child.Event.self),
      embed: { child, parent, positions in
        for position in positions {
          let index: Int = EventRing.index(of: position)
          let event: Child.Event = (child.assumingMemoryBound(to: Child.Event.self) + index).move()
          (parent.assumingMemoryBound(to: Event.self) + index).initialize(to: embed(event))
        }
      },
      extract: { parent, child in
        guard let event = extract(parent.assumingMemoryBound(to: Event.self).pointee) else { return false }
        child.initializeMemory(as: Child.Event.self, to: event)
        return true
      })
    let wiring: WireGroup<Child.Frame, Child.Event> = child.wiring.wires
    let reducer: ChildReducer = ChildReducer(child, wiring: wiring, through: lenses) {
      frame, event, now, occurred, outlet, reducer in
      guard let event = extract(event.assumingMemoryBound(to: Event.self).pointee) else { return }
      reducer.reduce(event, by: Child.self, in: frame, Context(now: now, occurred: occurred, outlet: outlet))
    }
    return lift.apply(to: wiring, of: reducer, prefix: prefix)
  }

  @usableFromInline func apply<Frame, Event>(
    to inner: WireGroup<some Any, some Any>, of child: ChildReducer, prefix: String
  ) -> WireGroup<Frame, Event> {
    let scopes: [ScopeID] = [child.scope] + inner.scopes
    var group: WireGroup<Frame, Event> = WireGroup(
      blueprints: inner.blueprints.map { lift($0, scopes: scopes, prefix) })
    group.scopes = scopes
    group.reducers = [child]
    return group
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
    outer.pull = { [pull = inner.pull, embed] events, allowance, context in
      let first = context.wire.ring.tail
      defer { embed(staging.events, events, first..<context.wire.ring.tail) }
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
