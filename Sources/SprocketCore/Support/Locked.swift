import Synchronization

/// A value behind a mutex.
///
/// A contended `Mutex` is handed over inside the kernel, where Thread Sanitizer cannot see it, so it reports races
/// that are not there, in apps too. The atomic here repeats that ordering in a form that it can see.
@usableFromInline package final class Locked<Value: ~Copyable>: Opaque, @unchecked Sendable {
  @usableFromInline let mutex: Mutex<Void> = Mutex(())
  @usableFromInline let handover: Atomic<Bool> = Atomic(false)
  @usableFromInline var value: Value

  package init(_ value: consuming Value) {
    self.value = value
  }

  /// Inlinable, because a part takes several locks for each transfer, and the generic form looks up types each time.
  @inlinable package func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
    nonisolated(unsafe) var result: Result?
    try mutex.withLock { _ in
      _ = handover.load(ordering: .acquiring)
      defer { handover.store(true, ordering: .releasing) }
      result = try body(&value)
    }
    return result.unsafelyUnwrapped
  }
}
