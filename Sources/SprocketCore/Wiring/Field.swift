/// A key path into an erased frame. Following a key path costs hundreds of instructions and copies the value, so a
/// stored property is reached by its offset instead.
@usableFromInline struct Field<Root, Value> {
  @usableFromInline let path: WritableKeyPath<Root, Value>
  @usableFromInline let offset: Int?

  @inlinable init(_ path: WritableKeyPath<Root, Value>) {
    self.path = path
    offset = MemoryLayout<Root>.offset(of: path)
  }

  @inlinable @inline(__always)
  func read<Result>(in root: UnsafeMutableRawPointer, _ body: (Value) throws -> Result) rethrows -> Result {
    if let offset { return try lend(&(root + offset).assumingMemoryBound(to: Value.self).pointee, to: body) }
    return try body(root.assumingMemoryBound(to: Root.self).pointee[keyPath: path])
  }

  @inlinable @inline(__always)
  func modify<Result>(in root: UnsafeMutableRawPointer, _ body: (inout Value) throws -> Result) rethrows -> Result {
    if let offset { return try body(&(root + offset).assumingMemoryBound(to: Value.self).pointee) }
    return try body(&root.assumingMemoryBound(to: Root.self).pointee[keyPath: path])
  }
}

/// Passes a value that lies behind a pointer without copying it. Only as `inout` can the compiler know that nothing
/// changes it during the call.
@inlinable @inline(never)
func lend<Value, Result>(_ value: inout Value, to body: (Value) throws -> Result) rethrows -> Result {
  try body(value)
}
