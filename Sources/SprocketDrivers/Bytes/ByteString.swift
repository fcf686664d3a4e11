import CLinux

/// Bytes that are built without allocating, up to 320 of them. A longer message moves to the heap.
///
/// ```swift
/// let line: ByteString = "temp \(celsius, decimals: 1) id \(hex: id, width: 4)\n"
/// var request = ByteString([0x01, 0x03])
/// request.append(bigEndian: UInt16(40))
/// ```
public struct ByteString: Sendable {
  // Not one wider vector: in an async function, Swift 6.3 gives that too little alignment, and crashes.
  @usableFromInline typealias Head = (SIMD16<UInt8>, SIMD16<UInt8>)
  @usableFromInline typealias Inline = (head: Head, rest: sprocket_byte_block)

  @usableFromInline var inline: Inline
  /// All the bytes, once they no longer fit inline. Not an empty array until then, which each copy would retain.
  @usableFromInline var spilled: [UInt8]?
  @usableFromInline var length: Int

  /// The number of bytes.
  @inlinable public var count: Int { length }

  @inlinable static var inlineCapacity: Int { MemoryLayout<Inline>.size }

  /// Makes an empty string.
  @inlinable @inline(__always) public init() {
    // The rest is not cleared, since no byte past `length` is ever looked at.
    inline = ((.zero, .zero), withUnsafeTemporaryAllocation(of: sprocket_byte_block.self, capacity: 1) { $0[0] })
    length = 0
  }

  /// Copies some bytes.
  @inlinable public init(_ bytes: some Sequence<UInt8>) {
    self.init()
    append(contentsOf: bytes)
  }

  /// Calls `body` with the bytes, which it must not keep.
  @inlinable @inline(__always)
  public func withBytes<Result>(_ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows -> Result {
    if let spilled { return try spilled.withUnsafeBufferPointer(body) }
    func lend(_ all: UnsafeRawBufferPointer, _ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows -> Result {
      try body(UnsafeRawBufferPointer(start: all.baseAddress, count: length).assumingMemoryBound(to: UInt8.self))
    }
    // Swift copies what is immutable in order to point at it, so a short string points at its head alone.
    guard length > MemoryLayout<Head>.size else { return try withUnsafeBytes(of: inline.head) { try lend($0, body) } }
    return try withUnsafeBytes(of: inline) { try lend($0, body) }
  }

  /// Adds one byte.
  public mutating func append(_ byte: UInt8) {
    withUnsafePointer(to: byte) { append(buffer: UnsafeBufferPointer(start: $0, count: 1)) }
  }

  /// Adds some bytes.
  @inlinable public mutating func append(contentsOf bytes: some Sequence<UInt8>) {
    if bytes.withContiguousStorageIfAvailable({ append(buffer: $0) }) == nil {
      for byte in bytes { append(byte) }
    }
  }

  /// Adds an integer in binary, most significant byte first.
  @inlinable public mutating func append(bigEndian value: some FixedWidthInteger) {
    append(littleEndian: value.byteSwapped)
  }

  /// Adds an integer in binary, least significant byte first.
  @inlinable public mutating func append(littleEndian value: some FixedWidthInteger) {
    withUnsafeBytes(of: value.littleEndian) { append(buffer: $0.assumingMemoryBound(to: UInt8.self)) }
  }

  /// Removes every byte.
  @inlinable public mutating func removeAll() {
    if length > Self.inlineCapacity { spilled = nil }
    length = 0
  }

  @inlinable @inline(__always) mutating func append(buffer bytes: UnsafeBufferPointer<UInt8>) {
    let start = length
    guard let source = bytes.baseAddress else { return }
    guard start &+ bytes.count <= Self.inlineCapacity else { return spill(adding: bytes) }
    withUnsafeMutablePointer(to: &inline) {
      (UnsafeMutableRawPointer($0) + start).copyMessage(from: source, count: bytes.count)
    }
    length = start &+ bytes.count
  }

  /// Adds up to eight bytes of a word, least significant first.
  @inlinable @inline(__always) mutating func append(lowest count: Int, of word: UInt64) {
    let start: Int = length
    guard start <= Self.inlineCapacity - 8 else { return appendNearSpill(lowest: count, of: word) }
    withUnsafeMutablePointer(to: &inline) {
      UnsafeMutableRawPointer($0).storeBytes(of: word.littleEndian, toByteOffset: start, as: UInt64.self)
    }
    length = start &+ count
  }

  @usableFromInline @inline(never) mutating func appendNearSpill(lowest count: Int, of word: UInt64) {
    withUnsafeBytes(of: word.littleEndian) { append(contentsOf: $0.prefix(count)) }
  }

  /// Like ``withBytes(_:)``. Swift points at something mutable without copying it first.
  @inlinable @inline(__always)
  mutating func withBytesInPlace<Result>(_ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows -> Result {
    let length: Int = length
    guard length <= Self.inlineCapacity else { return try withSpilledBytes(body) }
    return try withUnsafeMutablePointer(to: &inline) {
      try body(UnsafeRawBufferPointer(start: $0, count: length).assumingMemoryBound(to: UInt8.self))
    }
  }

  @inlinable @inline(never)
  mutating func withSpilledBytes<Result>(_ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows -> Result {
    try withBytes(body)
  }

  @usableFromInline @inline(never) mutating func spill(adding bytes: UnsafeBufferPointer<UInt8>) {
    if spilled == nil { spilled = withBytes(Array.init) }
    spilled?.append(contentsOf: bytes)
    length += bytes.count
  }
}

extension ByteString: RandomAccessCollection {
  public var startIndex: Int { 0 }
  public var endIndex: Int { count }

  public subscript(index: Int) -> UInt8 {
    precondition(index >= 0 && index < count, "index out of range")
    return withBytes { $0[index] }
  }

  public func withContiguousStorageIfAvailable<Result>(_ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows
    -> Result?
  {
    try withBytes(body)
  }
}

extension ByteString: Hashable, Codable, CustomStringConvertible {
  public static func == (left: ByteString, right: ByteString) -> Bool {
    left.count == right.count && (left.count == 0 || left.withBytes { mine in right.withBytes(mine.elementsEqual) })
  }

  public func hash(into hasher: inout Hasher) {
    hasher.combine(count)
    withBytes { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
  }

  public init(from decoder: any Decoder) throws {
    self.init(try decoder.singleValueContainer().decode([UInt8].self))
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(Array(self))
  }

  /// The bytes in quotes, with those that are not printable ASCII escaped.
  public var description: String { "\"\(escaped)\"" }
}
