import SprocketCore

/// Ticks at a steady rate that does not drift: tick n is due n periods after the start, however late the others were.
///
/// Give it a period, or wire its model to an optional `Duration`. A new period restarts it, and nil, zero or less
/// stops it.
public struct Ticker: Driver {
  /// One tick.
  public struct Event: Hashable, Sendable, Codable {
    /// How many ticks before this one were skipped because the loop was late.
    public let missed: Int

    /// Makes an event, for a test to send.
    public init(missed: Int = 0) {
      self.missed = missed
    }
  }

  private var period: Int64
  private var due: Instant = .zero
  private var pending: Event?

  /// Makes a ticker that starts with the app, or one that waits for its model.
  public init(every period: Duration? = nil) {
    self.period = period?.clampedNanoseconds ?? 0
  }

  public var wireNeeds: WireNeeds { period > 0 ? .event : [.model, .event] }

  public mutating func start(_ context: DriverContext) {
    restart(context)
  }

  public mutating func render(_ period: Duration?, _ context: DriverContext) {
    self.period = period?.clampedNanoseconds ?? 0
    pending = nil
    context.withdrawEvents()
    restart(context)
  }

  private mutating func restart(_ context: DriverContext) {
    guard period > 0 else { return context.cancelDeadline() }
    due = context.now.advanced(byNanoseconds: period)
    context.setDeadline(due)
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) {
    let missed = (context.now.nanoseconds - due.nanoseconds) / period
    pending = Event(missed: Int(missed))
    due = due.advanced(byNanoseconds: missed * period).advanced(byNanoseconds: period)
    context.setDeadline(due)
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    pending.take()
  }
}
