import Synchronization

/// Polls simulated devices, by a virtual clock.
public final class SimulatedPoller: Poller {
  private struct Watch {
    let descriptor: Int32
    var interest: Readiness
    let token: UInt64
    let source: Unmanaged<SimulatedDescriptor>?
  }

  /// Far above any descriptor that a kernel hands out.
  private static let firstDescriptor: Int32 = 1 << 30

  /// Watches real descriptors, if there is one.
  private let host: (any Poller)?
  /// Whether the run keeps pace with real time, as in the panel. Then effects run on Swift's own threads, and only
  /// `waitForHost` polls the host.
  private let isPaced: Bool
  private var hostDescriptors: Set<Int32> = []
  /// What the host has reported and the loop has yet to hear.
  private var hostResults: [PollResult] = []
  package let virtual: VirtualTime = VirtualTime()
  /// Unmanaged, because weak references are slow. Each descriptor removes itself from here and from `watches` in its
  /// deinit.
  private var sources: [Int32: Unmanaged<SimulatedDescriptor>] = [:]
  private var nextDescriptor: Int32 = firstDescriptor
  private var watches: [Watch] = []
  private let flagBell: FlagBell
  private var signals: Signals = []
  private var alarms: [() -> Alarm?] = []
  /// Called when the loop has blocked, as it does while it waits for something to be released.
  package var onPause: (() -> Void)?

  /// Makes a poller whose time starts at zero and moves only when it is told to.
  package init(virtualTimeWith host: (any Poller)? = nil) {
    (self.host, isPaced, flagBell) = (host, false, FlagBell(waking: nil))
  }

  /// Makes a poller whose time starts at the host's, for a run that keeps it in step.
  package init(pacedBy host: any Poller) {
    (self.host, isPaced, flagBell) = (host, true, FlagBell(waking: host.bell))
    virtual.advance(to: host.now)
  }

  /// The simulation's time.
  public var now: Instant { virtual.now }
  package var bell: any Bell { flagBell }

  /// A bench may move between threads, as the task of its test does.
  package var isOwnThread: Bool { host?.isOwnThread ?? true }
  package var effectExecutor: (any TaskExecutor)? { isPaced ? nil : virtual }

  package var sharedClock: @Sendable () -> Instant {
    { [virtual] in virtual.sharedNow }
  }

  /// How many simulated descriptors are open.
  package var openCount: Int { sources.count }

  /// Moves virtual time on, and rings the alarms on the way.
  package func advance(to time: Instant) {
    while !alarms.isEmpty, let (alarm, due) = firstAlarm, due <= time {
      virtual.advance(to: due)
      alarm.set(to: nil)
      alarm.ring(now)
    }
    virtual.advance(to: time)
  }

  func pause(for duration: Duration) {
    advance(to: now + duration)
    onPause?()
  }

  func add(_ alarm: Alarm) {
    alarms.append { [weak alarm] in alarm }
  }

  private var firstAlarm: (alarm: Alarm, due: Instant)? {
    var first: (alarm: Alarm, due: Instant)?
    for find in alarms {
      guard let alarm = find(), let due = alarm.simulatedTime.withLock({ $0 }) else { continue }
      if first.map({ due < $0.due }) ?? true { first = (alarm, due) }
    }
    return first
  }

  package func raise(_ signal: Signals) {
    signals.formUnion(signal)
    bell.ring()
  }

  func open(_ source: SimulatedDescriptor) -> Int32 {
    defer { nextDescriptor = nextDescriptor == .max ? Self.firstDescriptor : nextDescriptor + 1 }
    sources[nextDescriptor] = .passUnretained(source)
    return nextDescriptor
  }

  func close(_ descriptor: Int32) {
    sources[descriptor] = nil
    remove(descriptor)
  }

  // MARK: Poller

  package func add(_ descriptor: Int32, interest: Readiness, token: UInt64) throws {
    if descriptor >= Self.firstDescriptor {
      return watches.append(
        Watch(descriptor: descriptor, interest: interest, token: token, source: sources[descriptor]))
    }
    guard let host else {
      throw Fault(.other, "a driver watched a real descriptor on a test bench; have it ask context.isSimulated first")
    }
    try host.add(descriptor, interest: interest, token: token)
    hostDescriptors.insert(descriptor)
  }

  package func modify(_ descriptor: Int32, interest: Readiness, token: UInt64) throws {
    if let index = watches.firstIndex(where: { $0.descriptor == descriptor }) {
      watches[index].interest = interest
    } else {
      try host?.modify(descriptor, interest: interest, token: token)
    }
  }

  package func remove(_ descriptor: Int32) {
    if hostDescriptors.remove(descriptor) != nil { host?.remove(descriptor) }
    watches.removeAll { $0.descriptor == descriptor }
  }

  package func wait(_ limit: WaitLimit, ready: UnsafeMutableBufferPointer<PollResult>) throws -> Int {
    var count = 0
    if flagBell.take() {
      ready[0] = PollResult(token: PollResult.bellToken, readiness: .reading)
      count = 1
    }
    if !isPaced, !hostDescriptors.isEmpty { try waitForHost(.immediate) }
    while count < ready.count, let result = hostResults.popLast() {
      ready[count] = result
      count += 1
    }
    // Those served go to the back, as they do in epoll, so that none is starved.
    var examined = 0
    for watch in watches {
      guard count < ready.count else { break }
      examined += 1
      let readiness = watch.source?.takeUnretainedValue().readiness.intersection(watch.interest.union(.hangUp)) ?? []
      guard !readiness.isEmpty else { continue }
      ready[count] = PollResult(token: watch.token, readiness: readiness)
      count += 1
    }
    if examined < watches.count { watches = Array(watches[examined...] + watches[..<examined]) }
    return count
  }

  /// Waits in real time for a real descriptor, a signal or another thread. The loop's next turn hears what came.
  package func waitForHost(_ limit: WaitLimit) throws {
    guard let host, hostResults.isEmpty else { return }
    let isRung: Bool = flagBell.beginWaiting()
    defer { flagBell.endWaiting() }
    try withUnsafeTemporaryAllocation(of: PollResult.self, capacity: 16) { results in
      let count: Int = try host.wait(isRung ? .immediate : limit, ready: results)
      hostResults += results[..<count].reversed()
    }
  }

  package func takeSignals() -> Signals {
    // An empty array literal would allocate on every wake.
    defer { signals = Signals(rawValue: 0) }
    return host.map { signals.union($0.takeSignals()) } ?? signals
  }
}

/// A bell that costs a system call only while the simulation waits for its host.
private final class FlagBell: Bell, Opaque {
  private let isRung: Atomic<Bool> = Atomic(false)
  private let isWaiting: Atomic<Bool> = Atomic(false)
  private let host: (any Bell)?

  init(waking host: (any Bell)?) {
    self.host = host
  }

  func ring() {
    isRung.store(true, ordering: .sequentiallyConsistent)
    if isWaiting.load(ordering: .sequentiallyConsistent) { host?.ring() }
  }

  func take() -> Bool { isRung.exchange(false, ordering: .acquiring) }

  /// - Returns: Whether it has rung already.
  func beginWaiting() -> Bool {
    isWaiting.store(true, ordering: .sequentiallyConsistent)
    return isRung.load(ordering: .sequentiallyConsistent)
  }

  func endWaiting() { isWaiting.store(false, ordering: .relaxed) }
}
