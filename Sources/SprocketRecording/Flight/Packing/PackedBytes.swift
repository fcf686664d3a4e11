import SprocketCore

/// Writes into memory of a fixed size. What does not fit is only counted, so one pass tells how much room is needed.
package struct PackedWriter {
  private let start: UnsafeMutableRawPointer
  private let capacity: Int
  package private(set) var count: Int = 0

  package init(_ start: UnsafeMutableRawPointer, capacity: Int) {
    (self.start, self.capacity) = (start, capacity)
  }

  package var hasOverflowed: Bool { count > capacity }

  /// In the machine's byte order, which is little-endian on every board.
  @inline(__always) mutating func put<Value: BitwiseCopyable>(_ value: Value) {
    let end = count &+ MemoryLayout<Value>.size
    if end <= capacity { start.storeBytes(of: value, toByteOffset: count, as: Value.self) }
    count = end
  }

  @inline(__always) mutating func put(bytes: UnsafeRawBufferPointer) {
    let end = count &+ bytes.count
    if end <= capacity, let source = bytes.baseAddress {
      (start + count).copyMemory(from: source, byteCount: bytes.count)
    }
    count = end
  }

  @inline(__always) mutating func put(counted bytes: UnsafeRawBufferPointer) {
    put(UInt32(truncatingIfNeeded: bytes.count))
    put(bytes: bytes)
  }

  mutating func put(text: String) {
    var text = text
    text.withUTF8 { put(counted: UnsafeRawBufferPointer($0)) }
  }
}

/// Reads what a `PackedWriter` wrote. It trusts nothing, since the bytes come from a process that crashed.
package struct PackedReader {
  struct Damage: Error, CustomStringConvertible {
    var description: String { "the recorder's memory was damaged" }
  }

  private(set) var rest: ArraySlice<UInt8>

  package init(_ bytes: ArraySlice<UInt8>) {
    rest = bytes
  }

  mutating func bytes(_ count: Int) throws -> ArraySlice<UInt8> {
    guard (0...rest.count).contains(count) else { throw Damage() }
    defer { rest = rest[(rest.startIndex + count)...] }
    return rest[..<(rest.startIndex + count)]
  }

  mutating func integer<Value: FixedWidthInteger & BitwiseCopyable>(_: Value.Type) throws -> Int {
    Int(try bytes(MemoryLayout<Value>.size).withUnsafeBytes { $0.loadUnaligned(as: Value.self) })
  }

  /// A number or a time, in the range that a line of a recording may have.
  mutating func natural() throws -> Int {
    let value = try integer(Int64.self)
    guard (0 ..< .max / 2).contains(value) else { throw Damage() }
    return value
  }

  mutating func instant() throws -> Instant { Instant(nanoseconds: Int64(try natural())) }
  mutating func countedBytes() throws -> ArraySlice<UInt8> { try bytes(integer(UInt32.self)) }
  mutating func text() throws -> String { String(decoding: try countedBytes(), as: UTF8.self) }
}
