import Synchronization

/// The tasks of one feedback that are asleep. Its driver keeps a deadline for the first, so they use the loop's timer.
final class Sleepers: Sendable {
  private struct Sleeper {
    let id: Int
    let time: Instant
    let continuation: UnsafeContinuation<Void, any Error>
  }

  @TaskLocal static var current: Sleepers?

  let clock: @Sendable () -> Instant
  private let waker: Waker
  private let nextID: Atomic<Int> = Atomic(0)
  /// Earliest first. Nil once the loop has stopped.
  private let asleep: Locked<[Sleeper]?> = Locked([])

  init(clock: @escaping @Sendable () -> Instant, waker: Waker) {
    self.clock = clock
    self.waker = waker
  }

  func sleep(until time: Instant) async throws {
    let id = nextID.add(1, ordering: .relaxed).newValue
    defer { waker.wake() }
    try await withTaskCancellationHandler {
      try await withUnsafeThrowingContinuation { continuation in
        let isAsleep = asleep.withLock { asleep in
          // Checked under the lock, so that a cancellation either is seen here or finds the sleeper.
          guard !Task.isCancelled, let count = asleep?.count else { return false }
          let index = asleep?.firstIndex { $0.time > time } ?? count
          asleep?.insert(Sleeper(id: id, time: time, continuation: continuation), at: index)
          return true
        }
        if isAsleep { waker.wake() } else { continuation.resume(throwing: CancellationError()) }
      }
    } onCancel: {
      for sleeper in remove(where: { $0.id == id }) { sleeper.continuation.resume(throwing: CancellationError()) }
    }
  }

  /// Resumes those whose time has come, and returns the time of the next.
  func resume(dueAt now: Instant) -> Instant? {
    for sleeper in remove(where: { $0.time <= now }) { sleeper.continuation.resume() }
    return asleep.withLock { $0?.first?.time }
  }

  func close() {
    for sleeper in asleep.withLock({ $0.take() }) ?? [] { sleeper.continuation.resume(throwing: CancellationError()) }
  }

  private func remove(where isChosen: (Sleeper) -> Bool) -> [Sleeper] {
    asleep.withLock { asleep in
      defer { asleep?.removeAll(where: isChosen) }
      return asleep?.filter(isChosen) ?? []
    }
  }
}
