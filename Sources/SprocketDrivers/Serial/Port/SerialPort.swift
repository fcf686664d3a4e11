import SprocketKinds

/// An open serial port, for a driver that speaks a protocol over one. ``Serial`` is the plainest such driver.
///
/// It does its own reading, writing and reconnecting, and marks its driver ready when it has an event.
public final class SerialPort {
  private let link: PortLink

  fileprivate init(link: PortLink) {
    self.link = link
  }

  /// Applies the model's levels, and queues what is in its outbox.
  public func apply(_ model: Serial.Model) throws {
    var model: Serial.Model = model
    try apply(inPlace: &model)
  }

  /// The model is `inout` only so that it is not copied. Never write to it: it may lie in an array that is shared.
  @usableFromInline func apply(inPlace model: inout Serial.Model) throws {
    try link.apply(&model)
  }

  /// Forgets the start of a message that has not ended, so that it cannot become part of the next.
  public func discardPartialMessage() {
    link.discardPartialMessage()
  }

  /// How long `count` bytes take on the line, at its present rate and mode. It is zero over a network.
  public func transmissionTime(ofBytes count: Int) -> Duration {
    link.byteTime * count
  }

  /// Whether the wiring file gives the port as `tcp`.
  public var isNetwork: Bool { link.isNetwork }

  /// Closes the port and opens it again, as if it had been unplugged: for a connection that seems to be dead.
  public func reconnect() throws {
    try link.reconnect()
  }

  /// The next message or status, if there is one.
  public func nextEvent() throws -> Serial.Event? {
    try link.nextEvent()
  }
}

extension SerialPort: CustomReflectable {
  public var customMirror: Mirror { Mirror(opaque: self) }
}

extension DriverContext {
  /// Opens a port that the driver has declared in its claims. Call it from `start`.
  ///
  /// A device that is absent or unusable is no error: the port says so in a status, and waits for it.
  public func openPort(_ name: String, framing: any Framer, queue: Serial.Queue = Serial.Queue()) throws -> SerialPort {
    guard max(framing.maximumLength, queue.capacity) <= 1 << 26 else {
      throw Fault(
        .other, "port '\(name)': its buffers are made at the start; give 'maximumLength' and 'capacity' at most 64 MiB")
    }
    let port = try device(PortSpec.self, named: name, claimedBy: ".port(\"\(name)\")")
    let link = try PortLink(port, framer: framing, queue: queue, owner: self)
    try startHelper(link)
    whenEventsAreIgnored {
      // Bounded, as all work in a turn is.
      for _ in 0..<64 where try link.nextEvent() == nil { return }
      markReady()
    }
    return SerialPort(link: link)
  }
}
