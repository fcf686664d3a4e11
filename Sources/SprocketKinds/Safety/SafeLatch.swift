import CCrashGuard
import Synchronization

/// Keeps a device safe once it has been made so. Every write that could undo a ``SafeAction`` goes through it.
public final class SafeLatch: Sendable, CustomReflectable {
  private let isClosed: Atomic<Bool> = Atomic(false)
  private let writing: Locked<Void> = Locked(())

  /// Runs `write`, on any thread, unless a stop or a crash has begun. The safe actions wait for it to end.
  /// - Returns: What it returned, or nil if it did not run.
  public func unlessSafe<Result>(_ write: () -> Result) -> Result? {
    // The flag is checked before the lock as well as inside it, so that the loop never waits for the lock during a
    // stop.
    guard !isClosed.load(ordering: .acquiring), sprocket_guard_enter() else { return nil }
    defer { sprocket_guard_leave() }
    return writing.withLock { _ in isClosed.load(ordering: .acquiring) ? nil : write() }
  }

  public var customMirror: Mirror { Mirror(opaque: self) }

  func close() {
    isClosed.store(true, ordering: .releasing)
  }

  func waitForWrite() {
    writing.withLock { _ in }
  }
}
