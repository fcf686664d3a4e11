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
  public func history<Frame>(of _: Frame.Type) -> PastFrames<Frame> {
    for (scope, frames) in outlet.histories where scope === outlet.scope {
      if let frames = frames as? FrameRing<Frame> { return PastFrames(ring: frames) }
    }
    preconditionFailure("there is no history of \(Frame.self); add History(depth:) to the wiring")
  }
}
