/// What code that is not generic needs to know to store values of some type.
@usableFromInline struct ErasedType {
  @usableFromInline let stride: Int
  @usableFromInline let alignment: Int
  /// Nil for a type with nothing to release, which spares the loop a call for each event.
  @usableFromInline let destroy: ((UnsafeMutableRawPointer) -> Void)?
  @usableFromInline let load: (UnsafeRawPointer) -> any Sendable

  @inlinable init<Value: Sendable>(_: Value.Type) {
    stride = MemoryLayout<Value>.stride
    alignment = MemoryLayout<Value>.alignment
    destroy = _isPOD(Value.self) ? nil : { $0.assumingMemoryBound(to: Value.self).deinitialize(count: 1) }
    load = { $0.assumingMemoryBound(to: Value.self).pointee }
  }

  /// Uninitialised memory for `count` values, which the caller deallocates.
  @usableFromInline func allocate(count: Int) -> UnsafeMutableRawPointer {
    .allocate(byteCount: stride * count, alignment: alignment)
  }
}

/// The owner of one value at a fixed address.
@usableFromInline final class ErasedValue {
  @usableFromInline let type: ErasedType
  @usableFromInline let address: UnsafeMutableRawPointer

  @usableFromInline init(uninitialized type: ErasedType) {
    self.type = type
    address = type.allocate(count: 1)
  }

  @inlinable convenience init<Value: Sendable>(_ value: Value) {
    self.init(uninitialized: ErasedType(Value.self))
    address.initializeMemory(as: Value.self, to: value)
  }

  deinit {
    type.destroy?(address)
    address.deallocate()
  }
}
