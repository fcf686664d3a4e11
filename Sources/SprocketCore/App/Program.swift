/// An app with its types erased, which is what the loop runs.
///
/// The closures here and in `WireOperations` are formed in inlinable code, so they are specialised in the app's
/// module, while the loop itself is compiled once and is not generic.
@usableFromInline package struct Program {
  /// The frame, which only the loop's thread touches.
  @usableFromInline let frame: ErasedValue
  @usableFromInline let eventType: ErasedType
  @usableFromInline package var wires: [WireBlueprint]
  @usableFromInline let reduce: Reduce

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
    wires = wiring.wires.blueprints
    self.reduce = { frame, event, now, occurred, outlet in
      reduce(
        &frame.assumingMemoryBound(to: Frame.self).pointee, event.assumingMemoryBound(to: Event.self).pointee,
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  /// Every pin and port that the wires will ask for.
  package var claims: [Claim] { wires.flatMap(\.claims) }

  /// The frame as it is now.
  package var currentFrame: any Sendable { frame.type.load(frame.address) }
}
