import Synchronization

/// A clock that moves only when told to, and the executor that keeps effects in step with it: their work waits here
/// until the simulation runs it, on its own thread and in order. So a test knows when an effect has nothing more to do.
package final class VirtualTime: TaskExecutor, Opaque {
  /// How many jobs run before the loop has a turn, so that an effect that never sleeps cannot hold it up.
  private static let jobsPerTurn: Int = 256

  private let nanoseconds: Atomic<Int64> = Atomic(0)
  /// Nil once the simulation has gone.
  private let jobs: Locked<ArraySlice<UnownedJob>?> = Locked([])
  /// Set while a paced run sleeps. It gives the time that the run would move to if it woke now.
  package let estimate: Locked<(@Sendable () -> Instant)?> = Locked(nil)

  var now: Instant { Instant(nanoseconds: nanoseconds.load(ordering: .relaxed)) }

  /// The time for other threads.
  var sharedNow: Instant { estimate.withLock { max($0?() ?? .zero, now) } }

  func advance(to time: Instant) {
    if time > now { nanoseconds.store(time.nanoseconds, ordering: .relaxed) }
  }

  package func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    if jobs.withLock({ $0?.append(job) }) == nil { runElsewhere(job) }
  }

  /// Returns whether there was anything to run.
  package func runEffects() -> Bool {
    for count in 0..<Self.jobsPerTurn {
      guard let job = jobs.withLock({ $0?.popFirst() }) else { return count > 0 }
      job.runSynchronously(on: asUnownedTaskExecutor())
    }
    return true
  }

  /// Lets effects that outlive the simulation run to their end.
  package func close() {
    for job in jobs.withLock({ $0.take() }) ?? [] { runElsewhere(job) }
  }

  private func runElsewhere(_ job: UnownedJob) {
    Task.detached { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
  }
}
