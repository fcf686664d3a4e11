/// An app with its types erased, which is what the loop runs.
///
/// The closures here and in `WireOperations` are formed in inlinable code, so they are specialised in the app's
/// module, while the loop itself is compiled once and is not generic.
@usableFromInline package struct Program {
  /// The frame, which only the loop's thread touches.
  @usableFromInline package let frame: ErasedValue
  @usableFromInline package let eventType: ErasedType
  @usableFromInline package var wires: [WireBlueprint]
  @usableFromInline var reduce: Reduce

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
    seed: Frame, wiring: some Wiring<Frame, Event>, erased: @escaping Reduce
  ) {
    frame = ErasedValue(seed)
    eventType = ErasedType(Event.self)
    let group = wiring.wires
    wires = group.blueprints
    reduce = group.reducer(endingWith: erased)
  }

  /// Not by way of `erase`, which would put a second call between the loop and the reducer.
  @inlinable static func reducer<C: Component>(of component: C) -> Reduce {
    { frame, event, now, occurred, outlet in
      component.reduce(
        &frame.assumingMemoryBound(to: C.Frame.self).pointee, event.assumingMemoryBound(to: C.Event.self).pointee,
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  @inlinable @inline(__always)
  static func erase<Frame, Event>(_ reduce: @escaping (inout Frame, Event, Context) -> Void) -> Reduce {
    { frame, event, now, occurred, outlet in
      reduce(
        &frame.assumingMemoryBound(to: Frame.self).pointee, event.assumingMemoryBound(to: Event.self).pointee,
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  /// A closure that is kept in an array as it is gets wrapped on its way in and again on its way out.
  @usableFromInline struct Step {
    let reduce: Reduce

    @usableFromInline init(_ reduce: @escaping Reduce) {
      self.reduce = reduce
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
