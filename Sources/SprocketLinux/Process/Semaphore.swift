import CLinux
import Glibc
import SprocketCore

/// Lets one thread wake another without ever blocking or allocating.
package final class Semaphore: @unchecked Sendable {
  private let raw: UnsafeMutablePointer<sem_t> = .allocate(capacity: 1)

  package init() {
    sem_init(raw, 0, 0)
  }

  deinit {
    sem_destroy(raw)
    raw.deallocate()
  }

  package func signal() {
    sem_post(raw)
  }

  package func wait() {
    systemCall { sem_wait(raw) }
  }

  /// Returns false if the time ran out.
  @discardableResult package func wait(for duration: Duration) -> Bool {
    var limit = timespec(nanoseconds: (Instant.monotonic + duration).nanoseconds)
    return systemCall { sem_clockwait(raw, CLOCK_MONOTONIC, &limit) } == .success(0)
  }
}
