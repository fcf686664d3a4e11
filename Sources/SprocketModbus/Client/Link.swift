import SprocketCore
import SprocketDrivers

/// A client's end of the bus. It sends one request at a time, keeps the silences, and waits for the reply.
final class Link {
  enum Happening {
    case connected, away
    /// The request that was out has ended. With no failure, a read's entries can be taken from `replies`.
    case ended(Modbus.Failure?)
  }

  /// How long units get to carry out a broadcast.
  private static let turnaround: Duration = .milliseconds(100)

  let isTCP: Bool
  @exclusivity(unchecked) private(set) var replies: ReplyReader
  private let name: String
  private let port: SerialPort
  private let options: Modbus.Options
  /// Nil until the port first says.
  private(set) var isConnected: Bool?
  /// When the request that is out ends, if nothing answers it.
  private(set) var endsAt: Instant?
  private var isBroadcast: Bool = false
  private var lastHeardAt: Instant = .zero
  /// When the last request ended.
  private var freeSince: Instant = .zero
  private var hasWarnedOfEcho: Bool = false

  init(port name: String, options: Modbus.Options, _ context: DriverContext) throws {
    self.name = context.qualified(name)
    self.options = options
    port = try context.openPort(name, framing: .raw)
    isTCP = options.framing?.isTCP ?? port.isNetwork
    replies = ReplyReader(isTCP: isTCP)
  }

  /// When the next request may start. A line that is never quiet delays it by one time-out at most.
  var clearsAt: Instant {
    let byteTime = port.transmissionTime(ofBytes: 1)
    let gap = isTCP || byteTime == .zero ? .zero : max(byteTime * 7 / 2, .microseconds(1750))
    return max(min(lastHeardAt, freeSince + options.timeout), freeSince) + max(gap, options.pause)
  }

  func send(_ request: Request, _ context: DriverContext) throws {
    let wire = replies.begin(request)
    var outbox = Serial.Model()
    outbox.send(wire)
    try port.apply(outbox)
    isBroadcast = request.isBroadcast
    let bytes = wire.count + (isBroadcast ? 0 : request.replySize + 3)
    endsAt = context.now + port.transmissionTime(ofBytes: bytes) + (isBroadcast ? Self.turnaround : options.timeout)
  }

  /// What has come is read before the clock is, so a late loop does not turn a reply into a time-out.
  func next(_ context: DriverContext) throws -> Happening? {
    while let event = try port.nextEvent() {
      switch event {
      case .received(let bytes):
        lastHeardAt = context.now
        if let reply = replies.take(bytes) { return end(with: reply, context) }
      case .status(.connected):
        isConnected = true
        replies.reset()
        return .connected
      case .status(.disconnected), .status(.absent), .status(.unavailable):
        guard isConnected != false else { continue }
        (isConnected, endsAt) = (false, nil)
        return .away
      case .status: break
      }
    }
    guard let endsAt, context.now >= endsAt else { return nil }
    return end(with: isBroadcast ? .done : replies.giveUp(), context)
  }

  /// Drops a network connection and makes a new one. A server that has restarted, or is out of step, may give no other
  /// sign of it.
  func reconnect(_ context: DriverContext) throws {
    guard port.isNetwork else { return }
    log(.warning, "no unit answers; connecting again", context)
    try port.reconnect()
  }

  func log(_ level: Log.Level, _ message: @autoclosure () -> String, _ context: DriverContext) {
    context.log(level, "port '\(name)': \(message())")
  }

  private func end(with reply: ReplyReader.Reply, _ context: DriverContext) -> Happening {
    (endsAt, freeSince) = (nil, context.now)
    if replies.skipped > 0 { log(.debug, "skipped \(replies.skipped) bytes that were not the reply", context) }
    if replies.hasEcho, !hasWarnedOfEcho {
      hasWarnedOfEcho = true
      log(.warning, "the line gives back what is sent; add 'echo = true' to the port in the wiring file", context)
    }
    switch reply {
    case .done: return .ended(nil)
    case .failed(let failure): return .ended(failure)
    }
  }
}
