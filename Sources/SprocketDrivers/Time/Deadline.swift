import SprocketCore

/// Emits once when the instant in its model comes. A new instant restarts it, and nil cancels it, even if its event
/// is already queued.
public struct Deadline: Driver {
  /// The instant has come. `Context.occurred` is that instant.
  public struct Event: Hashable, Sendable, Codable {
    /// Makes an event, for a test to send.
    public init() {}
  }

  private var pending: Event?

  /// Makes the driver.
  public init() {}

  public var wireNeeds: WireNeeds { [.model, .event] }

  public mutating func render(_ time: Instant?, _ context: DriverContext) {
    pending = nil
    context.withdrawEvents()
    if let time { context.setDeadline(time) } else { context.cancelDeadline() }
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) {
    pending = Event()
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    pending.take()
  }
}
