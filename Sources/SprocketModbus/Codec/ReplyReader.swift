import SprocketDrivers

/// Finds the reply to one request among whatever comes: noise, echo, and replies that are late or for someone else.
///
/// A reply is known by its content and ends by its length, so the pauses within it do not matter.
struct ReplyReader {
  enum Reply: Equatable {
    case done
    case failed(Modbus.Failure)
  }

  private enum Finding {
    case reply(Reply)
    case noise(count: Int)
    case echo
    case tooLittle
  }

  /// Room for two of the longest frames.
  private static let capacity: Int = 520

  private let isTCP: Bool
  private var request: Request?
  private var transaction: UInt16 = 0
  private var sent: [UInt8] = []
  private var heard: [UInt8] = []
  /// Where the bytes that have not been judged begin, and where the last reply's function is.
  private var start: Int = 0
  private var replyStart: Int = 0
  private var awaitsEcho: Bool = false

  /// How many bytes since the request were neither its echo nor its reply.
  private(set) var skipped: Int = 0
  /// Whether a request has come back that could not have been its own reply.
  private(set) var hasEcho: Bool = false

  init(isTCP: Bool) {
    self.isTCP = isTCP
    sent.reserveCapacity(Self.capacity)
    heard.reserveCapacity(Self.capacity)
  }

  /// Forgets what came over a connection that has ended.
  mutating func reset() {
    (request, start) = (nil, heard.count)
  }

  /// Starts to wait for a request's reply, and returns the bytes to send.
  mutating func begin(_ request: Request) -> ByteString {
    transaction &+= 1
    let wire =
      isTCP
      ? Envelope.tcp(transaction: transaction, unit: request.unit, body: request.body)
      : Envelope.rtu(unit: request.unit, body: request.body)
    sent.removeAll(keepingCapacity: true)
    wire.withBytes { sent.append(contentsOf: $0) }
    // A TCP stream keeps its place between requests, since a stale frame may be half way through.
    if !isTCP { start = heard.count }
    self.request = request.isBroadcast ? nil : request
    (skipped, awaitsEcho) = (0, !isTCP && (hasEcho || !request.isAnsweredByCopy))
    return wire
  }

  /// Returns the reply, if these bytes complete it. Its entries can be read until more bytes are taken.
  mutating func take(_ bytes: [UInt8]) -> Reply? {
    var rest = bytes[...]
    while !rest.isEmpty {
      heard.removeFirst(start)
      start = 0
      let piece = rest.prefix(Self.capacity - heard.count)
      heard.append(contentsOf: piece)
      rest = rest.dropFirst(piece.count)
      if let reply = search(isLastLook: false) { return reply }
    }
    return nil
  }

  /// Ends the wait. The reply may be there after all, behind what looked like the start of something longer.
  mutating func giveUp() -> Reply {
    defer { request = nil }
    return (isTCP ? nil : search(isLastLook: true)) ?? .failed(skipped > 0 ? .invalidReply : .timedOut)
  }

  /// One of the bits or registers of the last reply to a read.
  @inline(__always) func entry(_ index: Int, in table: Table) -> UInt16 {
    heard.entry(index, from: replyStart + 2, in: table)
  }

  private mutating func search(isLastLook: Bool) -> Reply? {
    while start < heard.count {
      switch isTCP ? judgeTCP() : judgeRTU(isLastLook: isLastLook) {
      case .reply(let reply):
        request = nil
        return reply
      case .noise(let count): (start, skipped) = (start + count, skipped + count)
      case .echo: (start, awaitsEcho, hasEcho) = (start + sent.count, false, true)
      case .tooLittle:
        guard isLastLook else { return nil }
        (start, skipped) = (start + 1, skipped + 1)
      }
    }
    return nil
  }

  private mutating func judgeRTU(isLastLook: Bool) -> Finding {
    guard let request else { return .noise(count: heard.count - start) }
    guard heard[start] == request.unit else { return .noise(count: 1) }
    let available = heard.count - start
    if awaitsEcho, heard[start...].starts(with: sent.prefix(available)) {
      if available >= sent.count { return .echo }
      // The first bytes of an echoed request can also form a valid reply. Take them for one only when no more bytes
      // come.
      if !isLastLook || hasEcho { return .tooLittle }
    }
    guard available >= 5 else { return .tooLittle }
    guard let size = replySize(at: start + 1, to: request) else { return .noise(count: 1) }
    guard available >= size + 3 else { return .tooLittle }
    guard Envelope.isIntact(heard[start..<start + size + 3]) else { return .noise(count: 1) }
    return accept(at: start + 1, frameSize: size + 3, for: request)
  }

  private mutating func judgeTCP() -> Finding {
    guard heard.count - start >= Envelope.tcpHeaderSize else { return .tooLittle }
    guard let size = Envelope.tcpSize(in: heard, at: start) else { return .noise(count: 1) }
    guard heard.count - start >= size else { return .tooLittle }
    let body = start + Envelope.tcpHeaderSize
    // A device that is reached directly may answer as unit 0 or 255, whatever it was called.
    let unit = heard[body - 1]
    guard let request, heard.word(at: start) == transaction, unit == request.unit || unit == 0 || unit == 255,
      size >= Envelope.tcpHeaderSize + 2, replySize(at: body, to: request) == size - Envelope.tcpHeaderSize
    else { return .noise(count: size) }
    return accept(at: body, frameSize: size, for: request)
  }

  /// The size of the function and data at `index`, if their first two bytes fit the request.
  private func replySize(at index: Int, to request: Request) -> Int? {
    if heard[index] == request.function | Envelope.exceptionFlag { return 2 }
    guard heard[index] == request.function else { return nil }
    return !request.isRead || Int(heard[index + 1]) == request.replySize - 2 ? request.replySize : nil
  }

  private mutating func accept(at index: Int, frameSize: Int, for request: Request) -> Finding {
    let isException = heard[index] != request.function
    // A write's reply repeats its address, and its value or count.
    let head = isTCP ? Envelope.tcpHeaderSize : 1
    guard isException || request.isRead || heard[index..<index + 5] == sent[head..<head + 5] else {
      return .noise(count: frameSize)
    }
    // No bytes came before this reply, not even a damaged echo, so the line no longer echoes.
    if awaitsEcho, skipped == 0, request.isRead { hasEcho = false }
    (start, replyStart) = (start + frameSize, index)
    return .reply(isException ? .failed(.exception(heard[index + 1])) : .done)
  }
}
