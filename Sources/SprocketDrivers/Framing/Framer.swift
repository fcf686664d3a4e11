/// Cuts a stream of bytes into messages. It sees one byte at a time, so how reads were chunked cannot matter.
///
/// A port starts from a fresh copy of its framer at every connection.
public protocol Framer: Sendable {
  /// The longest message. A longer one is dropped and reported, and never takes more memory than this.
  var maximumLength: Int { get }

  /// If set, a silence this long also ends a message. Zero ends one whenever the bytes at hand run out.
  var idleGap: Duration? { get }

  /// Takes the next byte, adding to `message` what belongs in it.
  mutating func take(_ byte: UInt8, into message: inout MessageBuffer) -> FramerStep

  /// Takes bytes until one ends a message. The default is right for every framer: it is here so that each gets a copy
  /// with its own `take` inlined.
  mutating func _take(from bytes: UnsafeBufferPointer<UInt8>, into message: inout MessageBuffer)
    -> (count: Int, step: FramerStep)

  /// The bytes that carry `message` on the wire, or nil if this framing cannot carry it.
  func encode(_ message: ByteString) -> ByteString?
}

extension Framer {
  public var idleGap: Duration? { nil }

  @inlinable public mutating func _take(from bytes: UnsafeBufferPointer<UInt8>, into message: inout MessageBuffer)
    -> (count: Int, step: FramerStep)
  {
    for index in bytes.indices {
      let step = take(bytes[index], into: &message)
      if step != .incomplete { return (index &+ 1, step) }
    }
    return (bytes.count, .incomplete)
  }

  /// Unless a framer says otherwise, a message is sent as it is.
  public func encode(_ message: ByteString) -> ByteString? { message }
}

/// What one byte did to the message being received.
public struct FramerStep: Hashable, Sendable {
  private enum Kind { case incomplete, complete, malformed }

  private let kind: Kind

  /// More is to come.
  public static var incomplete: FramerStep { FramerStep(kind: .incomplete) }
  /// The message has ended.
  public static var complete: FramerStep { FramerStep(kind: .complete) }
  /// What came since the last message is not one. It is dropped and reported.
  public static var malformed: FramerStep { FramerStep(kind: .malformed) }
}

/// The message being received. Bytes past the framer's maximum are counted and not stored.
public struct MessageBuffer: ~Copyable {
  private let storage: UnsafeMutableBufferPointer<UInt8>

  /// How many bytes have been added, stored or not.
  public private(set) var count: Int = 0

  init(capacity: Int) {
    storage = .allocate(capacity: capacity)
  }

  deinit {
    storage.deallocate()
  }

  /// The byte at `index`, or nil if there is none or it was not stored.
  public subscript(index: Int) -> UInt8? {
    index >= 0 && index < min(count, storage.count) ? storage[index] : nil
  }

  /// Adds a byte.
  public mutating func append(_ byte: UInt8) {
    if count < storage.count { storage[count] = byte }
    count &+= 1
  }

  /// Takes back up to `number` bytes, such as a terminator or a checksum.
  public mutating func removeLast(_ number: Int) {
    count -= min(max(number, 0), count)
  }

  /// Nil if the message is too long.
  var bytes: UnsafeBufferPointer<UInt8>? {
    count <= storage.count ? UnsafeBufferPointer(rebasing: storage[..<count]) : nil
  }
}
