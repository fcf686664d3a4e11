/// A thread for a device's work that blocks. It does one ``DeviceJob`` at a time, in the order they were started.
///
/// A job waits at most once, so the queue is bounded by the jobs that there are. The thread starts with the first of
/// them. In a simulation there is no thread: work is done on the loop's, and takes virtual time if it says so.
public final class DeviceWorker {
  private let thread: Worker?
  private let simulated: SimulatedWorker?

  /// Makes a worker. Call it from a driver's `start`, or a kind's.
  public init(_ context: DriverContext) throws {
    simulated = try context.host.isSimulated ? SimulatedWorker() : nil
    thread = simulated == nil ? Worker() : nil
    if let simulated { try context.startHelper(simulated) }
  }

  /// For a simulated device that is slow: the job that is being done takes this much longer, and holds up the rest.
  public func block(for duration: Duration) {
    simulated?.blockedFor += duration
  }

  /// Waits for the jobs that have been started, for up to a second. Call it only from `stop`.
  /// - Returns: Whether they are done.
  @discardableResult public func finish() -> Bool {
    thread?.finish(withinSeconds: 1) ?? simulated?.isIdle ?? true
  }

  fileprivate func submit(_ steps: JobSteps) throws {
    simulated?.submit(steps)
    try thread?.start()
    thread?.perform(steps.both)
  }
}

/// Work that blocks, which can be done again and again without allocating. Its value carries the request to the
/// worker, and the result back.
///
/// ```swift
/// job.value.request = …
/// try job.start()
/// …
/// if job.finish() { return Event(job.value.result) }    // in nextEvent
/// ```
public final class DeviceJob<Value> {
  /// The worker's thread owns this while the job is running, and the loop owns it otherwise. The lock on `isDone`
  /// orders the handover.
  private final class Shared: @unchecked Sendable {
    let value: UnsafeMutablePointer<Value> = .allocate(capacity: 1)
    let isDone: Locked<Void?> = Locked(nil)

    init(_ value: Value) {
      self.value.initialize(to: value)
    }

    deinit {
      value.deinitialize(count: 1).deallocate()
    }
  }

  private let shared: Shared
  private let worker: DeviceWorker
  private let steps: JobSteps
  /// Whether it has been started, and ``finish()`` has yet to return true.
  public private(set) var isRunning: Bool = false

  /// Makes a job.
  /// - Parameters:
  ///   - value: All that the work touches. Nothing else may use what it refers to while the job is running.
  ///   - worker: Where the work is done.
  ///   - context: The driver that is woken, with `Notice.woken`, when it has been.
  ///   - work: The work.
  public convenience init(
    _ value: Value, on worker: DeviceWorker, waking context: DriverContext,
    work: @escaping @Sendable (inout Value) -> Void
  ) {
    self.init(value, on: worker, waking: context, if: { _ in true }, work: work)
  }

  /// - Parameter isNews: Whether a result is worth a wake. If not, it waits until it is asked for.
  init(
    _ value: Value, on worker: DeviceWorker, waking context: DriverContext,
    if isNews: @escaping @Sendable (inout Value) -> Bool, work: @escaping @Sendable (inout Value) -> Void
  ) {
    let (shared, waker) = (Shared(value), context.waker)
    (self.shared, self.worker) = (shared, worker)
    steps = JobSteps(
      work: { work(&shared.value.pointee) },
      announce: {
        let wakes = isNews(&shared.value.pointee)
        shared.isDone.withLock { $0 = () }
        if wakes { waker.wake() }
      })
  }

  /// The request, and afterwards the result. It is out of reach while the job is running.
  public var value: Value {
    // By address, since a coroutine that is called from another module allocates its frame.
    unsafeAddress {
      precondition(!isRunning, "a job's value was used while it was running")
      return UnsafePointer(shared.value)
    }
    unsafeMutableAddress {
      precondition(!isRunning, "a job's value was used while it was running")
      return shared.value
    }
  }

  /// Hands the job to its worker. It throws only if no thread can be had.
  public func start() throws {
    precondition(!isRunning, "a job was started while it was running")
    try worker.submit(steps)
    isRunning = true
  }

  /// Returns true, once, when the work has been done.
  public func finish() -> Bool {
    guard isRunning, shared.isDone.withLock({ $0.take() }) != nil else { return false }
    isRunning = false
    return true
  }
}

/// A job in two steps, between which virtual time may pass.
struct JobSteps {
  let work: @Sendable () -> Void
  let announce: @Sendable () -> Void
  /// Made once, since making a closure allocates.
  let both: @Sendable () -> Void

  init(work: @escaping @Sendable () -> Void, announce: @escaping @Sendable () -> Void) {
    (self.work, self.announce) = (work, announce)
    both = {
      work()
      announce()
    }
  }
}
