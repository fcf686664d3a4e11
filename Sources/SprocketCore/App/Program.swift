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
    self.init(seed: app.seed, wiring: app.wiring) { app.reduce(&$0, $1, $2) }
  }

  @inlinable @inline(__always) package init<Frame: Sendable, Event: Sendable>(
    seed: Frame, wiring: some Wiring<Frame, Event>, reduce: @escaping (inout Frame, Event, Context) -> Void
  ) {
    frame = ErasedValue(seed)
    eventType = ErasedType(Event.self)
    let group = wiring.wires
    wires = group.blueprints
    self.reduce = Self.erase(reduce)
    if !group.reducers.isEmpty { self.reduce = Self.sequence(group.reducers + [self.reduce]) }
  }

  @inlinable @inline(__always)
  static func erase<Frame, Event>(_ reduce: @escaping (inout Frame, Event, Context) -> Void) -> Reduce {
    { frame, event, now, occurred, outlet in
      reduce(
        &frame.assumingMemoryBound(to: Frame.self).pointee, event.assumingMemoryBound(to: Event.self).pointee,
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  @usableFromInline static func sequence(_ reducers: [Reduce]) -> Reduce {
    // In a struct, because a closure that is taken out of an array can allocate.
    let steps = reducers.map(Step.init)
    return { frame, event, now, occurred, outlet in
      for step in steps { step.reduce(frame, event, now, occurred, outlet) }
    }
  }

  private struct Step {
    let reduce: Reduce
  }

  /// Every pin and port that the wires will ask for.
  package var claims: [Claim] { wires.flatMap(\.claims) }

  /// The frame as it is now.
  package var currentFrame: any Sendable { frame.type.load(frame.address) }
}
