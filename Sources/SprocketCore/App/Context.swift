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
}

/// Where the side outputs of a reducer go.
@usableFromInline package final class ReducerOutlet {
  let log: Log

  init(log: Log) {
    self.log = log
  }
}
