/// The way from a frame to a part of it, both erased. Its closures are specialised in the app's module.
@usableFromInline struct Lens {
  @usableFromInline typealias Access = (
    _ whole: UnsafeMutableRawPointer, _ body: (_ part: UnsafeMutableRawPointer) throws -> Void
  ) throws -> Void

  /// Where the part lies, if it is stored in the frame itself. Then neither closure is needed.
  let offset: Int?
  /// Lends the part to a body that does not change it.
  let read: Access
  let modify: Access

  @usableFromInline init(offset: Int?, read: @escaping Access, modify: @escaping Access) {
    self.offset = offset
    self.read = read
    self.modify = modify
  }

  /// Following a key path costs hundreds of instructions and copies the value, which an offset avoids.
  @inlinable init<Whole, Part>(_ path: WritableKeyPath<Whole, Part>) {
    self.init(
      offset: MemoryLayout<Whole>.offset(of: path),
      read: { whole, body in
        try withUnsafePointer(to: whole.assumingMemoryBound(to: Whole.self).pointee[keyPath: path]) {
          try body(UnsafeMutableRawPointer(mutating: $0))
        }
      },
      modify: { whole, body in
        try withUnsafeMutablePointer(to: &whole.assumingMemoryBound(to: Whole.self).pointee[keyPath: path]) {
          try body($0)
        }
      })
  }

  /// From an array to one of its elements.
  @inlinable init<Element>(element index: Int, of _: Element.Type) {
    self.init(
      offset: nil,
      read: { array, body in
        try body(Self.address(ofElement: index, in: &array.assumingMemoryBound(to: [Element].self).pointee))
      },
      modify: { array, body in
        let array = array.assumingMemoryBound(to: [Element].self)
        if array.pointee.indices.contains(index) {
          try withUnsafeMutablePointer(to: &array.pointee[index]) { try body($0) }
        }
      })
  }

  /// Where an element lies until the array next changes. It is only for reading, so a shared array is not copied.
  @inlinable @inline(__always)
  static func address<Element>(ofElement index: Int, in array: inout [Element]) throws -> UnsafeMutablePointer<Element>
  {
    let elements: UnsafeBufferPointer<Element> = array.withUnsafeBufferPointer { $0 }
    // Skipping it would leave its outputs as they were, with nothing in charge of them.
    guard UInt(bitPattern: index) < UInt(bitPattern: elements.count) else {
      throw missing(index, among: elements.count, of: Element.self)
    }
    return UnsafeMutablePointer(mutating: elements.baseAddress.unsafelyUnwrapped + index)
  }

  @usableFromInline static func missing(_ index: Int, among count: Int, of type: Any.Type) -> any Error {
    Fault(.other, "the frame has \(count) of \(type), but a wire or a Scope is joined to number \(index)")
  }
}

/// Passes a value that lies behind a pointer without copying it. Only as `inout` can the compiler know that nothing
/// changes it during the call.
@inlinable @inline(never)
func lend<Value, Result>(_ value: inout Value, to body: (Value) throws -> Result) rethrows -> Result {
  try body(value)
}
