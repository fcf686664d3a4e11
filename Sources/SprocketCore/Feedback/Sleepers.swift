/// The tasks of one feedback that are asleep. Its driver keeps a deadline for the first, so they use the loop's timer.
final class Sleepers: Sendable {
  private typealias Continuation = UnsafeContinuation<Void, any Error>

  private struct State {
    var queue: DeadlineQueue = DeadlineQueue()
    /// The sleeping tasks, by their slot in the queue. A slot is reused only once its task has left `sleep`, so a late
    /// cancellation cannot wake another task.
    var asleep: [Int: Continuation] = [:]
    var freeSlots: [Int] = []
    var isClosed: Bool = false

    mutating func remove(_ slot: Int) -> Continuation? {
      queue.cancel(slot)
      return asleep.removeValue(forKey: slot)
    }
  }

  /// The most that one wake resumes, since a turn must be bounded.
  private static let batch: Int = 256

  @TaskLocal static var current: Sleepers?

  let clock: @Sendable () -> Instant
  private let waker: Waker
  private let state: Locked<State> = Locked(State())

  init(clock: @escaping @Sendable () -> Instant, waker: Waker) {
    self.clock = clock
    self.waker = waker
  }

  func sleep(until time: Instant) async throws {
    let slot = state.withLock { $0.freeSlots.popLast() ?? $0.queue.makeSlot(wire: 0, id: 0) }
    defer {
      state.withLock { $0.freeSlots.append(slot) }
      waker.wake()
    }
    try await withTaskCancellationHandler {
      try await withUnsafeThrowingContinuation { (continuation: Continuation) in
        let isAsleep = state.withLock { state in
          // Checked under the lock, so that a cancellation either is seen here or finds the sleeper.
          guard !Task.isCancelled, !state.isClosed else { return false }
          state.queue.set(slot, to: time, now: time)
          state.asleep[slot] = continuation
          return true
        }
        if isAsleep { waker.wake() } else { continuation.resume(throwing: CancellationError()) }
      }
    } onCancel: {
      state.withLock { $0.remove(slot) }?.resume(throwing: CancellationError())
    }
  }

  /// Resumes those whose time has come, and returns the time of the next.
  func resume(dueAt now: Instant) -> Instant? {
    for _ in 0..<Self.batch {
      let due = state.withLock { state in state.queue.firstDue(at: now).flatMap { state.remove($0) } }
      guard let due else { break }
      due.resume()
    }
    return state.withLock { $0.queue.earliest }
  }

  func close() {
    let asleep = state.withLock { state in
      defer { (state.asleep, state.isClosed) = ([:], true) }
      return state.asleep
    }
    for continuation in asleep.values { continuation.resume(throwing: CancellationError()) }
  }
}
