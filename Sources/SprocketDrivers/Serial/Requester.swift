import SprocketCore

/// A serial device that speaks when it is spoken to, as a Modbus meter or a modem does.
///
/// Requests go out one at a time, in order. Each is tried again after a time-out or a reply that is not valid, and ends
/// in exactly one event. What comes while no request is out is thrown away, and after a try that went unanswered, the
/// next request waits one time-out, in case the answer is only late.
///
/// ```swift
/// Wire(Requester("meter", framing: .lines), model: \.meter, event: Event.meter)
/// ```
public struct Requester: Driver {
  /// What the current event asks.
  public struct Model: CommandModel, Hashable, Sendable, Codable, CustomReflectable {
    fileprivate var requests: [Request] = []

    /// Makes a model that asks nothing.
    public init() {}

    /// Sends a request in the port's framing.
    /// - Parameters:
    ///   - request: What to send.
    ///   - id: Any number, which comes back in the event.
    public mutating func ask(_ request: ByteString, id: Int = 0) {
      requests.append(Request(bytes: request, id: id))
    }

    /// The levels alone, of which there are none.
    public struct Summary: Equatable, Sendable {}

    public var summary: Summary { Summary() }
    public var hasCommands: Bool { !requests.isEmpty }

    public mutating func clearCommands() {
      requests.removeAll(keepingCapacity: true)
    }

    // It is empty whenever anything but the driver sees it.
    private enum CodingKeys: CodingKey {}
    public var customMirror: Mirror { Mirror(self, children: [], displayStyle: .struct) }
  }

  /// What became of one request. It has either a reply or a failure.
  public struct Event: Hashable, Sendable, Codable {
    /// The number that the request was given.
    public let id: Int
    /// The valid reply, without its framing.
    public let reply: [UInt8]?
    /// Why there is none.
    public let failure: Failure?

    /// Makes the event of a request that was answered.
    public init(id: Int = 0, reply: [UInt8]) {
      (self.id, self.reply, failure) = (id, reply, nil)
    }

    /// Makes the event of a request that failed.
    public init(id: Int = 0, failure: Failure) {
      (self.id, reply, self.failure) = (id, nil, failure)
    }
  }

  /// Why a request got no reply.
  public struct Failure: Hashable, Sendable, Codable, CustomStringConvertible {
    private let name: ShortName

    /// Nothing came in answer to the last try.
    public static var timedOut: Failure { Failure(name: "timedOut") }
    /// What came in answer to the last try was not valid.
    public static var invalidReply: Failure { Failure(name: "invalidReply") }
    /// The port's device is not there, or went away.
    public static var portAway: Failure { Failure(name: "portAway") }
    /// Too many requests were already waiting, so this one was not sent.
    public static var tooMany: Failure { Failure(name: "tooMany") }

    public var description: String { name.description }
  }

  fileprivate struct Request: Hashable, Sendable {
    let bytes: ByteString
    let id: Int
  }

  private static let queueLimit: Int = 64

  private let name: String
  private let framer: any Framer
  private let timeout: Duration
  private let retries: Int
  private let isValid: (ByteString, [UInt8]) -> Bool

  private var port: SerialPort?
  private var isConnected: Bool = false
  /// The first is out if `tries` is above zero.
  private var queue: [Request] = []
  private var tries: Int = 0
  private var hasHeardNonsense: Bool = false
  private var hasTimedOut: Bool = false
  /// Set while a late answer to the last request might still come, and be taken for one to the next.
  private var isResting: Bool = false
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

  public var claims: [Claim] { [.port(name)] }

  public mutating func start(_ context: DriverContext) throws {
    port = try context.openPort(name, framing: framer)
  }

  public mutating func render(_ model: Model, _ context: DriverContext) {
    for request in model.requests {
      if queue.count < Self.queueLimit { queue.append(request) } else { refused.append(request.id) }
    }
    context.markReady()
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) {
    (hasTimedOut, isResting) = (tries > 0, false)
  }

  public mutating func nextEvent(_ context: DriverContext) throws -> Event? {
    if !refused.isEmpty { return Event(id: refused.removeFirst(), failure: .tooMany) }
    while let event = try port?.nextEvent() {
      switch event {
      case .received(let reply) where tries > 0 && isValid(queue[0].bytes, reply):
        return Event(id: finish(wasAnswered: true, context), reply: reply)
      case .received, .status(.tooLong), .status(.malformed): hasHeardNonsense = true
      case .status(.connected): isConnected = true
      case .status(.disconnected): isConnected = false
      case .status: break
      }
      if !isConnected, tries > 0 { return fail(.portAway, context) }
    }
    guard let request = queue.first, tries == 0 || hasTimedOut, !isResting || !isConnected else { return nil }
    guard isConnected else { return fail(.portAway, context) }
    guard tries <= max(retries, 0) else { return fail(hasHeardNonsense ? .invalidReply : .timedOut, context) }

    port?.discardPartialMessage()
    var outbox = Serial.Model()
    outbox.send(framed: request.bytes)
    try port?.apply(outbox)
    (tries, hasHeardNonsense, hasTimedOut) = (tries + 1, false, false)
    context.setDeadline(context.now + timeout)
    return nil
  }

  private mutating func fail(_ failure: Failure, _ context: DriverContext) -> Event {
    Event(id: finish(wasAnswered: false, context), failure: failure)
  }

  /// Ends the first request, and returns its id.
  private mutating func finish(wasAnswered: Bool, _ context: DriverContext) -> Int {
    isResting = isConnected && (tries > 1 || !wasAnswered)
    if isResting { context.setDeadline(context.now + timeout) } else { context.cancelDeadline() }
    (tries, hasTimedOut) = (0, false)
    return queue.removeFirst().id
  }
}
