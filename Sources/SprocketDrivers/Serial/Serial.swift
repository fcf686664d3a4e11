import SprocketCore

/// A serial port. It connects when its device is there, waits when it is not, and never blocks.
///
/// ```swift
/// Wire(Serial("console", framing: .lines), model: \.console, event: Event.console)
/// ```
public struct Serial: Driver {
  /// What came from the port, or what happened to it. It will never gain a case; ``Status`` grows instead.
  @frozen public enum Event: Hashable, Sendable, Codable {
    /// One whole message, without its framing.
    case received([UInt8])
    /// News of the port itself, or of something that was dropped.
    case status(Status)
  }

  /// How the queue of bytes to send behaves when the peer is slow.
  public struct Queue: Hashable, Sendable {
    let capacity: Int
    let pausesInput: Bool

    /// Makes the settings.
    /// - Parameters:
    ///   - capacity: The most bytes that wait. A message that does not fit is dropped whole. Above a quarter of this
    ///     the port is congested, until it is down to an eighth.
    ///   - pausesInput: Whether a congested port stops taking input, so that requests wait while replies do.
    public init(capacity: Int = 65_536, pausesInput: Bool = true) {
      self.capacity = max(capacity, 8)
      self.pausesInput = pausesInput
    }
  }

  private let name: String
  private let framer: any Framer
  private let queue: Queue
  @usableFromInline var port: SerialPort?

  /// Uses the port that the wiring file calls `name`.
  public init(_ name: String, framing: some Framer = .raw, queue: Queue = Queue()) {
    self.name = name
    framer = framing
    self.queue = queue
  }

  public var claims: [Claim] { [.port(name)] }

  public mutating func start(_ context: DriverContext) throws {
    port = try context.openPort(name, framing: framer, queue: queue)
  }

  @inlinable public func render(_ model: Model, _ context: DriverContext) throws {
    try port?.apply(model)
  }

  @inlinable public func _render(inPlace model: inout Model, _ context: DriverContext) throws {
    try port?.apply(inPlace: &model)
  }

  @inlinable public func nextEvent(_ context: DriverContext) throws -> Event? {
    try port?.nextEvent()
  }
}
