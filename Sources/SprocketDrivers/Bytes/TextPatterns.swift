/// Lets a `switch` compare a received message with text: `case "inc":`.
@inlinable @inline(__always) public func ~= (text: StaticString, bytes: [UInt8]) -> Bool {
  bytes.withUnsafeBufferPointer(text.spells)
}

/// Lets a `switch` compare a field with text.
@inlinable @inline(__always) public func ~= (text: StaticString, bytes: ArraySlice<UInt8>) -> Bool {
  bytes.withUnsafeBufferPointer(text.spells)
}

extension StaticString {
  /// Inlined, this is a few comparisons with constants. `elementsEqual` would be a call and a loop.
  @inlinable @inline(__always) func spells(_ bytes: UnsafeBufferPointer<UInt8>) -> Bool {
    withUTF8Buffer { text in text.count == bytes.count && text.indices.allSatisfy { text[$0] == bytes[$0] } }
  }
}
