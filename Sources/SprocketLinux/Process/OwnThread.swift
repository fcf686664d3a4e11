import Glibc
import SprocketCore

/// Runs `body` on a thread of its own, which it may block, and does not wait for it.
public func startThread(_ body: @escaping @Sendable () -> Void) throws {
  let work = Unmanaged.passRetained(ThreadWork(body))
  var thread = pthread_t()
  let code = pthread_create(
    &thread, nil,
    { pointer in
      if let pointer { Unmanaged<ThreadWork>.fromOpaque(pointer).takeRetainedValue().body() }
      return nil
    }, work.toOpaque())
  guard code == 0 else {
    work.release()
    throw Fault(.other, "cannot start a thread: \(Errno(code))")
  }
  pthread_detach(thread)
}

private final class ThreadWork {
  let body: () -> Void

  init(_ body: @escaping () -> Void) {
    self.body = body
  }
}

/// Blocks the calling thread, so never call it while that thread's loop is turning.
public func sleepThread(for duration: Duration) {
  var remaining = timespec(nanoseconds: duration.clampedNanoseconds)
  systemCall {
    var request = remaining
    return nanosleep(&request, &remaining)
  }
}
