/// What a reducer may know besides its frame and its event.
public struct Context {
  /// The time of this reduction. It never goes back.
  public let now: Instant

  /// When the event happened: the kernel's stamp for an edge, the time that was set for a deadline.
  /// It is never later than ``now``.
  public let occurred: Instant

  @usableFromInline let outlet: ReducerOutlet

  @inlinable init(now: Instant, occurred: Instant, outlet: ReducerOutlet) {
    self.now = now
    self.occurred = occurred
    self.outlet = outlet
  }

  /// The app's log.
  public var log: Log { outlet.log }

  /// Puts out an activity: a value that is acted on once, after this event has been rendered, and is never stored.
  ///
  /// It reaches each wire, feedback and observer that asks for its type.
  public func emit(_ activity: some Sendable, file: StaticString = #filePath, line: UInt = #line) {
    outlet.activities.append(Activity(value: activity, scope: outlet.scope, origin: Origin(file: file, line: line)))
  }

  /// The frames before the current one, newest first. The wiring must have a ``History`` of them.
  @inlinable public func history<Frame>(of type: Frame.Type) -> PastFrames<Frame> {
    PastFrames(ring: ring(of: type))
  }

  @usableFromInline func ring(of type: Any.Type) -> FrameRing {
    guard let ring = outlet.histories.first(where: { $0.scope == outlet.scope && $0.type.type == type }) else {
      fatalError("there is no history of \(type); add History(depth:) to the wiring")
    }
    ring.wasRead = true
    return ring
  }
}
