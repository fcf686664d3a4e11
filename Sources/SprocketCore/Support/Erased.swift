/// What code that is not generic needs to know to store values of some type.
@usableFromInline package struct ErasedType: Sendable {
  @usableFromInline package let type: Any.Type
  @usableFromInline package let stride: Int
  @usableFromInline let alignment: Int
  @usableFromInline package let destroy: @Sendable (UnsafeMutableRawPointer) -> Void
  @usableFromInline package let load: @Sendable (UnsafeRawPointer) -> any Sendable
  @usableFromInline let store: @Sendable (any Sendable, UnsafeMutableRawPointer) -> Void
  /// Copies a value to uninitialised memory.
  @usableFromInline package let copy: @Sendable (_ from: UnsafeRawPointer, _ to: UnsafeMutableRawPointer) -> Void

  @inlinable package init<Value: Sendable>(_: Value.Type) {
    type = Value.self
    stride = MemoryLayout<Value>.stride
    alignment = MemoryLayout<Value>.alignment
    destroy = { $0.assumingMemoryBound(to: Value.self).deinitialize(count: 1) }
    load = { $0.assumingMemoryBound(to: Value.self).pointee }
    store = { $1.initializeMemory(as: Value.self, to: $0 as! Value) }
    copy = { $1.initializeMemory(as: Value.self, from: $0.assumingMemoryBound(to: Value.self), count: 1) }
  }

  /// Lends the address of a value, which must be of this type.
  func withAddress(of value: any Sendable, _ body: (UnsafeRawPointer) throws -> Void) rethrows {
    try withUnsafeTemporaryAllocation(byteCount: stride, alignment: alignment) { buffer in
      let address = buffer.baseAddress.unsafelyUnwrapped
      store(value, address)
      defer { destroy(address) }
      try body(address)
    }
  }

  /// Uninitialised memory for `count` values, which the caller deallocates.
  @usableFromInline package func allocate(count: Int) -> UnsafeMutableRawPointer {
    .allocate(byteCount: stride * count, alignment: alignment)
  }
}

/// The owner of one value at a fixed address.
@usableFromInline package final class ErasedValue {
  @usableFromInline package let type: ErasedType
  @usableFromInline package let address: UnsafeMutableRawPointer

  @usableFromInline init(uninitialized type: ErasedType) {
    self.type = type
    address = type.allocate(count: 1)
  }

  @inlinable convenience init<Value: Sendable>(_ value: Value) {
    self.init(uninitialized: ErasedType(Value.self))
    address.initializeMemory(as: Value.self, to: value)
  }

  func assign(_ value: any Sendable) {
    type.destroy(address)
    type.store(value, address)
  }

  deinit {
    type.destroy(address)
    address.deallocate()
  }
}
