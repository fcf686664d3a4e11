import SprocketCore

/// A serial device that speaks when it is spoken to, as a meter or a modem does.
///
/// Requests go out one at a time, in order. Each is tried again after a time-out or a reply that is not valid, and ends
/// in exactly one event. What comes while no request is out is thrown away, unless ``sorting(_:)`` keeps it. After a try
/// that went unanswered, the next request waits one time-out, in case the answer is only late.
///
/// ```swift
/// Wire(Requester("meter", framing: .lines), model: \.meter, event: Event.meter)
/// ```
public struct Requester: Driver {
  private static let queueLimit: Int = 64
  private static let partLimit: Int = 1024

  private let name: String
  private let framer: any Framer
  private let timeout: Duration
  private let retries: Int
  private let isValid: (ByteString, [UInt8]) -> Bool
  private var sort: ((ByteString?, [[UInt8]], [UInt8]) -> Role)?
  private var pause: Duration = .zero

  private var port: SerialPort?
  private var isConnected: Bool = false
  /// The first is out if `tries` is above zero.
  private var queue: [Request] = []
  private var tries: Int = 0
  /// When the try that is out ends. Nil between tries.
  private var tryEndsAt: Instant?
  private var parts: [[UInt8]] = []
  private var hasHeardNonsense: Bool = false
  /// Whether the last try went unanswered, and so may have left half a message behind.
  private var hasTimedOut: Bool = false
  /// Nothing is sent before this: the device needs its pause, or a late answer might be taken for the next one.
  private var restsUntil: Instant = .zero
  private var refused: [Int] = []

  /// Uses the port that the wiring file calls `name`.
  /// - Parameters:
  ///   - name: The port.
  ///   - framing: Where a reply ends.
  ///   - timeout: How long one try waits for a valid reply, counted from when the request is queued for sending.
  ///   - retries: How many more tries follow the first.
  ///   - isValid: Whether a message answers a request: check its address and its checksum here. After one that does
  ///     not, the try still waits out its time, so that the next does not talk over the rest of a garbled reply.
  public init(
    _ name: String, framing: some Framer, timeout: Duration = .milliseconds(250), retries: Int = 2,
    accepting isValid: @escaping (_ request: ByteString, _ reply: [UInt8]) -> Bool = { _, _ in true }
  ) {
    self.name = name
    framer = framing
    self.timeout = timeout
    self.retries = retries
    self.isValid = isValid
  }

  /// The same requester, which leaves the line quiet for `pause` after each reply or time-out, and after each request
  /// that gets no reply.
  public func pausing(_ pause: Duration) -> Requester {
    var copy = self
    copy.pause = max(pause, .zero)
    return copy
  }

  /// The same requester, for a device whose replies have several messages, or that also speaks unasked.
  /// - Parameter sort: Says what each message is. It gets the request that is out, if one is, and the parts of its
  ///   reply so far, of which there can be 1,024. `accepting` still checks the last message.
  public func sorting(_ sort: @escaping (_ request: ByteString?, _ parts: [[UInt8]], _ message: [UInt8]) -> Role)
    -> Requester
  {
    var copy = self
    copy.sort = sort
    return copy
  }

  public var claims: [Claim] { [.port(name)] }
  public var wireNeeds: WireNeeds { .model }

  public mutating func start(_ context: DriverContext) throws {
    port = try context.openPort(name, framing: framer)
  }

  public mutating func render(_ model: Model, _ context: DriverContext) {
    for request in model.requests {
      if queue.count < Self.queueLimit { queue.append(request) } else { refused.append(request.id) }
    }
    context.markReady()
  }

  /// `nextEvent` follows, and goes by the time. This stays so that a driver which wraps it needs no `try`.
  public mutating func wake(deadline id: Int, _ context: DriverContext) {}

  public mutating func nextEvent(_ context: DriverContext) throws -> Event? {
    if !refused.isEmpty { return Event(id: refused.removeFirst(), failure: .tooMany) }
    while let event = try port?.nextEvent() {
      switch event {
      case .received(let message): if let event = take(message, context) { return event }
      case .status(.tooLong), .status(.malformed): hasHeardNonsense = true
      case .status(.connected): isConnected = true
      case .status(.disconnected): (isConnected, restsUntil) = (false, .zero)
      case .status: break
      }
      if !isConnected, tries > 0 { return fail(.portAway, context) }
    }
    return try advance(context)
  }

  private mutating func take(_ message: [UInt8], _ context: DriverContext) -> Event? {
    let request = tries > 0 && queue[0].expectsReply ? queue[0].bytes : nil
    let role = sort?(request, parts, message) ?? .reply
    if role == .unsolicited { return Event(unsolicited: message) }
    guard let request, role != .ignored else { return nil }
    // A sorted reply may have lost a part to the nonsense.
    let isWhole = sort == nil || !hasHeardNonsense
    if role == .part, parts.count < Self.partLimit {
      parts.append(message)
    } else if role == .reply, isWhole, isValid(request, message) {
      let parts = parts
      return Event(id: finish(mayBeAnsweredLate: tries > 1, context), parts: parts, reply: message)
    } else {
      hasHeardNonsense = true
    }
    return nil
  }

  /// Ends a try whose time is up, and starts the next when it may.
  private mutating func advance(_ context: DriverContext) throws -> Event? {
    guard let request = queue.first else { return nil }
    guard isConnected else { return fail(.portAway, context) }
    if let end = tryEndsAt {
      guard context.now >= end else { return nil }
      guard request.expectsReply else { return Event(id: finish(mayBeAnsweredLate: false, context), reply: []) }
      (tryEndsAt, hasTimedOut, restsUntil) = (nil, true, context.now + pause)
      guard tries <= max(retries, 0) else { return fail(hasHeardNonsense ? .invalidReply : .timedOut, context) }
    }
    guard context.now >= restsUntil else {
      context.setDeadline(restsUntil)
      return nil
    }
    guard let wire = framer.encode(request.bytes) else {
      return Event(id: queue.removeFirst().id, failure: .unframable)
    }

    // Half a message may be the start of an unsolicited one.
    if sort == nil || hasTimedOut { port?.discardPartialMessage() }
    var outbox = Serial.Model()
    outbox.send(wire)
    try port?.apply(outbox)
    let end = context.now + (request.expectsReply ? timeout : port?.transmissionTime(ofBytes: wire.count) ?? .zero)
    (tries, tryEndsAt, parts, hasHeardNonsense, hasTimedOut) = (tries + 1, end, [], false, false)
    context.setDeadline(end)
    return nil
  }

  private mutating func fail(_ failure: Failure, _ context: DriverContext) -> Event {
    Event(id: finish(mayBeAnsweredLate: true, context), failure: failure)
  }

  /// Ends the first request, and returns its id.
  private mutating func finish(mayBeAnsweredLate: Bool, _ context: DriverContext) -> Int {
    if isConnected { restsUntil = context.now + (mayBeAnsweredLate ? max(timeout, pause) : pause) }
    context.cancelDeadline()
    (tries, tryEndsAt, parts) = (0, nil, [])
    return queue.removeFirst().id
  }
}
