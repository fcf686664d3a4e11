import SprocketCore

/// Runs a framer over received bytes, and hands out its messages in recycled arrays.
package struct Deframer: ~Copyable {
  /// Noise is reported before the next message, or when there is this much of it.
  private static let longestSkip: Int = 1024

  private let fresh: any Framer
  private var framer: any Framer
  private var message: MessageBuffer
  /// The bytes taken since the last message ended, framing included.
  private var taken: Int = 0
  /// More arrays than a wire can have events queued, so each is free again by the time its turn comes round.
  private let pool: UnsafeMutableBufferPointer<[UInt8]> = .allocate(capacity: 2 * Loop.quota + 1)
  private var nextInPool: Int = 0

  /// The bytes that followed a false start. Those in `untaken` have yet to be looked at again.
  private let backlog: UnsafeMutableBufferPointer<UInt8>
  private var untaken: Range<Int> = 0..<0
  private var skipped: Int = 0
  /// The end of a message, held back while the noise before it is reported.
  private var heldStep: FramerStep?
  /// Set from a false start until the next message, so that a clean line pays for none of the above.
  private var isHunting: Bool = false

  /// For the framer of lines, the longest line. Nil for any other.
  private let longestLine: Int?

  package let idleGap: Duration?

  package init(_ framer: any Framer) {
    fresh = framer
    self.framer = framer
    idleGap = framer.idleGap
    longestLine = (framer as? LineFramer)?.maximumLength
    message = MessageBuffer(capacity: max(framer.maximumLength, 0))
    backlog = .allocate(capacity: max(framer.maximumLength, 0))
    pool.initialize(repeating: [])
    for index in pool.indices { pool[index].reserveCapacity(min(max(framer.maximumLength, 0), 4096)) }
  }

  deinit {
    pool.deinitialize().deallocate()
    backlog.deallocate()
  }

  /// Whether `next` may have something to give with no new bytes.
  package var isBehind: Bool { isHunting && (heldStep != nil || !untaken.isEmpty) }

  /// Consumes bytes from the front of `bytes` until a message ends or they run out.
  package mutating func next(from bytes: inout UnsafeBufferPointer<UInt8>) -> Serial.Event? {
    if isHunting { return hunt(in: &bytes) }
    if let line = wholeLine(from: &bytes) { return .received(line) }
    let step = take(from: &bytes)
    if step == .complete { return finish() }
    return step == .incomplete ? nil : recover(from: step, in: &bytes)
  }

  /// Takes a line that lies whole at the front of `bytes`, as most do, with no byte going through the framer.
  @inline(__always) mutating func wholeLine(from bytes: inout UnsafeBufferPointer<UInt8>) -> [UInt8]? {
    guard let longestLine, taken == 0, let line = LineFramer.firstLine(of: bytes), line.length <= longestLine else {
      return nil
    }
    let start: UnsafePointer<UInt8> = bytes.baseAddress.unsafelyUnwrapped
    bytes = UnsafeBufferPointer(start: start + line.taken, count: bytes.count &- line.taken)
    return recycled(as: UnsafeBufferPointer(start: start, count: line.length))
  }

  /// Ends the message where it stands, as a silence does. Call it until it gives nil.
  package mutating func endAtGap() -> Serial.Event? {
    var nothing = UnsafeBufferPointer<UInt8>(start: nil, count: 0)
    while true {
      if isHunting, let event = hunt(in: &nothing) { return event }
      let step = framer.stepAtGap
      guard step != .incomplete, step == .complete ? message.count > 0 : taken > 0 else { return reportSkipped() }
      framer = fresh
      if let event = recover(from: step, in: &nothing) { return event }
    }
  }

  /// Drops a message whose end will never come.
  package mutating func abandon() -> Serial.Event? {
    let count = skipped + taken + untaken.count
    (framer, skipped, untaken, heldStep, isHunting) = (fresh, 0, 0..<0, nil, false)
    return count > 0 ? drop(as: .truncated, count: count) : nil
  }

  @inline(__always) private mutating func take(from bytes: inout UnsafeBufferPointer<UInt8>) -> FramerStep {
    let (count, step) = framer._take(from: bytes, into: &message)
    bytes = UnsafeBufferPointer(rebasing: bytes[count...])
    taken += count
    return step
  }

  // MARK: After noise

  @inline(never) private mutating func recover(from step: FramerStep, in bytes: inout UnsafeBufferPointer<UInt8>)
    -> Serial.Event?
  {
    (heldStep, isHunting) = (step, true)
    return hunt(in: &bytes)
  }

  @inline(never) private mutating func hunt(in bytes: inout UnsafeBufferPointer<UInt8>) -> Serial.Event? {
    while skipped < Self.longestSkip {
      let step = heldStep.take() ?? takeOldest(orFrom: &bytes)
      if step == .incomplete { return nil }
      if step == .falseStart {
        skipFirstByte()
      } else if skipped > 0 {
        heldStep = step
        break
      } else {
        isHunting = !untaken.isEmpty
        return step == .complete ? finish() : drop(as: .malformed, count: taken)
      }
    }
    return reportSkipped()
  }

  private mutating func takeOldest(orFrom bytes: inout UnsafeBufferPointer<UInt8>) -> FramerStep {
    var old = UnsafeBufferPointer(rebasing: backlog[untaken])
    let step = take(from: &old)
    untaken = untaken.suffix(old.count)
    return step == .incomplete ? take(from: &bytes) : step
  }

  private mutating func skipFirstByte() {
    defer { clear() }
    framer = fresh
    // A framer that has not kept every byte cannot be given them again.
    guard let bytes = message.bytes, bytes.count == taken, taken > 0 else {
      skipped += taken
      return
    }
    skipped += 1
    if untaken.isEmpty {
      untaken = 1..<backlog.update(fromContentsOf: bytes)
    } else {
      // The whole message came from the backlog, and is still there.
      untaken = untaken.lowerBound - (taken - 1)..<untaken.upperBound
    }
  }

  private mutating func reportSkipped() -> Serial.Event? {
    defer { skipped = 0 }
    return skipped > 0 ? .status(.malformed.counting(skipped)) : nil
  }

  // MARK: Ending a message

  private mutating func finish() -> Serial.Event {
    guard let bytes = message.bytes else { return drop(as: .tooLong, count: message.count) }
    defer { clear() }
    return .received(recycled(as: bytes))
  }

  @inline(__always) private mutating func recycled(as bytes: UnsafeBufferPointer<UInt8>) -> [UInt8] {
    nextInPool = nextInPool &+ 1 == pool.count ? 0 : nextInPool &+ 1
    // If the app has kept this array, this copies it at its own size, so that an app that keeps many does not get
    // the full capacity with each.
    let array: UnsafeMutablePointer<[UInt8]> = pool.baseAddress.unsafelyUnwrapped + nextInPool
    let fits: Bool = array.pointee.withUnsafeMutableBytes { old in
      guard old.count == bytes.count, let target = old.baseAddress, let source = bytes.baseAddress else { return false }
      target.copyMessage(from: source, count: bytes.count)
      return true
    }
    if !fits { Self.refill(&array.pointee, with: bytes) }
    return array.pointee
  }

  @inline(never) private static func refill(_ array: inout [UInt8], with bytes: UnsafeBufferPointer<UInt8>) {
    array.replaceSubrange(array.indices, with: bytes)
  }

  private mutating func drop(as status: Serial.Status, count: Int) -> Serial.Event {
    clear()
    return .status(status.counting(count))
  }

  private mutating func clear() {
    message.removeLast(message.count)
    taken = 0
  }
}
