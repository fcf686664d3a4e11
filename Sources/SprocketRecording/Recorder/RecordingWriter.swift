import SprocketCore
import SprocketLinux
import Synchronization

/// Somewhere that a recording goes. Its methods are called off the loop, one at a time.
package protocol RecordingSink: AnyObject, Sendable {
  /// Whether it needs to begin, or to begin again, with a header and a snapshot.
  var wantsOpening: Bool { get }
  func open(with lines: [UInt8]) throws
  /// Takes whole lines, or returns false and drops them until it has been opened again.
  /// A sink that throws gets no more; unless that is a `CancellationError`, the log says why.
  func append(_ lines: [UInt8]) throws -> Bool
}

/// The thread that empties a recorder's ring into its sinks. It sleeps while the app is idle.
package final class RecordingWriter: Opaque, Sendable {
  private struct Outlet {
    let sink: any RecordingSink
    var isOpen: Bool = false
    /// The events in the lines that it has dropped, if it has dropped any.
    var missedEvents: Int?
  }

  private struct State {
    var encoder: RingEncoder
    var outlets: [Outlet] = []
    var hasEnded: Bool = false
  }

  /// Records gather for this long, so that the loop makes one system call for many.
  private static let batchInterval: Duration = .milliseconds(20)
  /// A stop waits for the writer at most twice, and has 3 s in all.
  private static let patience: Duration = .seconds(1)
  /// A queued frame keeps its arrays alive, and each must be encoded. So only this much JSON's worth may be waiting.
  private static let queuedFrameBytes: Int = 1 << 20

  private let ring: RecordRing
  private let lastStep: LastStep
  private let log: Log
  private let state: Locked<State>
  private let bell: Semaphore = Semaphore()
  /// The thread is to be woken when the ring holds this many bytes.
  private let wakesAt: Atomic<Int> = Atomic(.max)
  private let queuedFrames: Atomic<Int> = Atomic(0)
  private let frameLimit: Atomic<Int> = Atomic(1)
  private let jobs: Locked<[@Sendable () -> Void]> = Locked([])

  init(ring: RecordRing, lastStep: LastStep, encoder: RingEncoder, log: Log) throws {
    self.ring = ring
    self.lastStep = lastStep
    self.log = log
    state = Locked(State(encoder: encoder))
    try startThread { [self] in run() }
  }

  // MARK: From the loop

  var wantsFrame: Bool { queuedFrames.load(ordering: .relaxed) < frameLimit.load(ordering: .relaxed) }

  func noteFrame() {
    queuedFrames.add(1, ordering: .relaxed)
  }

  /// Follows every push.
  @inline(__always) func nudge() {
    let threshold = wakesAt.load(ordering: .sequentiallyConsistent)
    guard ring.count >= threshold else { return }
    wakesAt.store(.max, ordering: .relaxed)
    bell.signal()
  }

  /// Returns false if the sinks took too long.
  func waitUntilWritten() -> Bool {
    wait { self.drain() }
  }

  // MARK: From any thread

  /// Adds a sink, which begins at the next moment when the frame is known. It may wait for the other sinks.
  package func add(_ sink: any RecordingSink) {
    state.withLock { state in
      state.encoder.begin()
      state.outlets.append(Outlet(sink: sink))
      deliver(&state)
    }
  }

  /// Writes what is left and the last line, and returns false if the sinks took too long.
  @discardableResult package func finish(_ ending: Entry.Ending, at time: Instant) -> Bool {
    wait { self.end(ending, at: time, within: Self.patience / 2) }
  }

  /// The same on this thread. What is still in the ring after `limit` becomes a gap, all but the last step.
  package func end(_ ending: Entry.Ending, at time: Instant, within limit: Duration? = nil) {
    let deadline = limit.map { Instant.monotonic + $0 }
    while drainSome(), deadline.map({ .monotonic < $0 }) ?? true {}
    state.withLock { state in
      guard !state.hasEnded else { return }
      lastStep.move(to: &state.encoder)
      state.encoder.transcript.end(ending, at: time)
      deliver(&state)
      (state.hasEnded, state.outlets) = (true, [])
    }
  }

  /// Writes what is in the ring.
  func drain() {
    while drainSome() {}
  }

  private func wait(for job: @escaping @Sendable () -> Void) -> Bool {
    let done = Semaphore()
    jobs.withLock {
      $0.append {
        job()
        done.signal()
      }
    }
    bell.signal()
    return done.wait(for: Self.patience)
  }

  // MARK: The thread

  private func run() {
    while !state.withLock({ $0.hasEnded }) {
      wakesAt.store(1, ordering: .sequentiallyConsistent)
      if ring.count == 0 { bell.wait() }
      wakesAt.store(RecordRing.capacity / 16, ordering: .sequentiallyConsistent)
      if ring.count < RecordRing.capacity / 16, jobs.withLock({ $0.isEmpty }) { bell.wait(for: Self.batchInterval) }
      wakesAt.store(.max, ordering: .relaxed)
      // Not until the ring is empty, which under a flood would be never.
      for _ in 0..<16 where drainSome() {}
      while let job = jobs.withLock({ $0.popLast() }) { job() }
    }
  }

  /// Returns whether there may be more. The lock is let go between calls, so that a crash can take over.
  private func drainSome() -> Bool {
    state.withLock { state in
      state.encoder.begin()
      defer { deliver(&state) }
      for count in 0... {
        // Stopping where the frame is known lets a sink begin again.
        if count >= (state.encoder.transcript.isSettled ? 256 : 1024) { break }
        let hasRecord = ring.pop { label, time, payload in
          state.encoder.add(label, at: time, payload)
          switch label {
          case .frame, .snapshot: queuedFrames.subtract(1, ordering: .relaxed)
          default: break
          }
        }
        guard hasRecord else { return false }
      }
      return true
    }
  }

  private func deliver(_ state: inout State) {
    if let problem = state.encoder.problem.take() { log.error(problem) }
    let transcript = state.encoder.transcript
    state.outlets = state.outlets.compactMap { outlet in
      var outlet = outlet
      do {
        if outlet.isOpen, !transcript.output.isEmpty, try !outlet.sink.append(transcript.output) {
          outlet.missedEvents = (outlet.missedEvents ?? 0) + transcript.eventsInOutput
        }
        if outlet.sink.wantsOpening, transcript.isSettled {
          try outlet.sink.open(with: transcript.opening(afterMissing: outlet.missedEvents.take()))
          outlet.isOpen = true
        }
        return outlet
      } catch {
        if !(error is CancellationError) { log.error("the recording has stopped: \(error)") }
        return nil
      }
    }
    state.encoder.transcript.clearOutput()
    frameLimit.store(max(Self.queuedFrameBytes / max(transcript.frameSize, 1), 1), ordering: .relaxed)
  }
}
