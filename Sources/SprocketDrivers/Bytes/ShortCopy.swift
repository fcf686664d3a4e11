extension UnsafeMutableRawPointer {
  /// Copies bytes to here, from memory that does not overlap. Most messages are short, and for those two moves that
  /// meet in the middle cost less than a call of `memcpy`.
  @inlinable @inline(__always) func copyMessage(from source: UnsafeRawPointer, count: Int) {
    if count > 16 {
      copyMemory(from: source, byteCount: count)
    } else if count >= 8 {
      copyEnds(of: source, count: count, as: UInt64.self)
    } else if count >= 4 {
      copyEnds(of: source, count: count, as: UInt32.self)
    } else if count >= 2 {
      copyEnds(of: source, count: count, as: UInt16.self)
    } else if count == 1 {
      copyMemory(from: source, byteCount: 1)
    }
  }

  @inlinable @inline(__always) func copyEnds<Word>(of source: UnsafeRawPointer, count: Int, as _: Word.Type) {
    let size: Int = MemoryLayout<Word>.size
    copyMemory(from: source, byteCount: size)
    (self + (count &- size)).copyMemory(from: source + (count &- size), byteCount: size)
  }
}
