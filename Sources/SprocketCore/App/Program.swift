/// An app with its types erased, which is what the loop runs.
///
/// The closures here and in `WireOperations` are formed in inlinable code, so they are specialised in the app's
/// module, while the loop itself is compiled once and is not generic.
@usableFromInline package struct Program {
  /// The frame, which only the loop's thread touches.
  @usableFromInline package let frame: ErasedValue
  @usableFromInline package let eventType: ErasedType
  @usableFromInline package var wires: [WireBlueprint]
  /// The reducers of the app's scopes, if it has any. They come before its own.
  @usableFromInline let scopes: ScopeReducers?
  @usableFromInline let reduce: ConsumingReduce

  /// The app's own reducer is the last to need an event. It takes it out of its memory, which spares a copy.
  @usableFromInline typealias ConsumingReduce = (
    _ frame: UnsafeMutableRawPointer, _ event: UnsafeMutableRawPointer, _ now: Instant, _ occurred: Instant,
    ReducerOutlet
  ) -> Void

  @usableFromInline typealias Reduce = (
    _ frame: UnsafeMutableRawPointer, _ event: UnsafeRawPointer, _ now: Instant, _ occurred: Instant, ReducerOutlet
  ) -> Void

  @inlinable package init<A: App>(_ app: A) {
    self.init(seed: app.seed, wiring: app.wiring, erased: Self.reducer(of: app))
  }

  @inlinable @inline(__always) package init<Frame: Sendable, Event: Sendable>(
    seed: Frame, wiring: some Wiring<Frame, Event>, reduce: @escaping (inout Frame, Event, Context) -> Void
  ) {
    self.init(seed: seed, wiring: wiring, erased: Self.erase(reduce))
  }

  @inlinable init<Frame: Sendable, Event: Sendable>(
    seed: Frame, wiring: some Wiring<Frame, Event>, erased: @escaping ConsumingReduce
  ) {
    frame = ErasedValue(seed)
    eventType = ErasedType(Event.self)
    let group = wiring.wires
    wires = group.blueprints
    scopes = ScopeReducers(of: group)
    reduce = erased
  }

  /// Not by way of `erase`, which would put a second call between the loop and the reducer.
  @inlinable static func reducer<C: Component>(of component: C) -> ConsumingReduce {
    { frame, event, now, occurred, outlet in
      component.reduce(
        &frame.assumingMemoryBound(to: C.Frame.self).pointee, event.assumingMemoryBound(to: C.Event.self).move(),
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  @inlinable @inline(__always)
  static func erase<Frame, Event>(_ reduce: @escaping (inout Frame, Event, Context) -> Void) -> ConsumingReduce {
    { frame, event, now, occurred, outlet in
      reduce(
        &frame.assumingMemoryBound(to: Frame.self).pointee, event.assumingMemoryBound(to: Event.self).move(),
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  /// Every device that the wires will ask for.
  package var claims: [Claim] { wires.flatMap(\.claims) }

  /// Throws for a mistake in the wiring that the compiler cannot catch.
  package func check() throws {
    for wire in wires { try wire.check() }
    if wires.contains(where: { $0.control != nil }) { try ControlSpec.check(controls) }
  }

  /// The frame as it is now.
  package var currentFrame: any Sendable { frame.type.load(frame.address) }
}
