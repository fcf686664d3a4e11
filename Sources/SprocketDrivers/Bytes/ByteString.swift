/// Bytes that are built without allocating, up to 320 of them. A longer message moves to the heap.
///
/// ```swift
/// let line: ByteString = "temp \(celsius, decimals: 1) id \(hex: id, width: 4)\n"
/// var request = ByteString([0x01, 0x03])
/// request.append(bigEndian: UInt16(40))
/// ```
public struct ByteString: Sendable {
  private typealias Block = SIMD64<UInt8>

  private var inline: (Block, Block, Block, Block, Block) = (.zero, .zero, .zero, .zero, .zero)
  /// All the bytes, once they no longer fit inline.
  private var spilled: [UInt8] = []

  /// The number of bytes.
  public private(set) var count: Int = 0

  private static var inlineCapacity: Int { 5 * MemoryLayout<Block>.size }

  /// Makes an empty string.
  public init() {}

  /// Copies some bytes.
  @inlinable public init(_ bytes: some Sequence<UInt8>) {
    self.init()
    append(contentsOf: bytes)
  }

  /// Calls `body` with the bytes, which it must not keep.
  @inline(__always)
  public func withBytes<Result>(_ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows -> Result {
    guard count <= Self.inlineCapacity else { return try spilled.withUnsafeBufferPointer(body) }
    return try withUnsafeBytes(of: inline) { all in
      try body(UnsafeRawBufferPointer(rebasing: all[..<count]).assumingMemoryBound(to: UInt8.self))
    }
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
  public mutating func removeAll() {
    if count > Self.inlineCapacity { spilled = [] }
    count = 0
  }

  @usableFromInline mutating func append(buffer bytes: UnsafeBufferPointer<UInt8>) {
    let start = count
    guard start + bytes.count <= Self.inlineCapacity else { return spill(adding: bytes) }
    withUnsafeMutableBytes(of: &inline) {
      UnsafeMutableRawBufferPointer(rebasing: $0[start...]).copyMemory(from: UnsafeRawBufferPointer(bytes))
    }
    count += bytes.count
  }

  @inline(never) private mutating func spill(adding bytes: UnsafeBufferPointer<UInt8>) {
    if count <= Self.inlineCapacity { spilled = withBytes(Array.init) }
    spilled.append(contentsOf: bytes)
    count = spilled.count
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
