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
    frame = ErasedValue(app.seed)
    eventType = ErasedType(A.Event.self)
    wires = app.wiring.wires.blueprints
    reduce = { frame, event, now, occurred, outlet in
      app.reduce(
        &frame.assumingMemoryBound(to: A.Frame.self).pointee,
        event.assumingMemoryBound(to: A.Event.self).pointee,
        Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  /// Every pin and port that the wires will ask for.
  package var claims: [Claim] { wires.flatMap(\.claims) }

  /// The frame as it is now.
  package var currentFrame: any Sendable { frame.type.load(frame.address) }
}
