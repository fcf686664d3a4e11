import CCrashGuard

/// The safe actions of a device in use: known to the crash handler until a stop has carried them out.
final class ArmedActions {
  /// How long a stop waits for all devices together.
  static let patience: Duration = .seconds(2)

  private let plan: DeviceActions
  private let latch: SafeLatch
  private let simulated: (any SimulatedDevice)?
  private let lowered: LoweredActions
  private var entry: OpaquePointer?
  private var hasBegun: Bool = false
  private let done: Semaphore = Semaphore()
  private let problems: Locked<[String]> = Locked([])

  init(_ plan: DeviceActions, latch: SafeLatch, simulated: (any SimulatedDevice)?) throws {
    (self.plan, self.latch, self.simulated) = (plan, latch, simulated)
    lowered = LoweredActions(plan.actions)
    guard simulated == nil else { return }
    entry = sprocket_guard_add_actions(lowered.list)
    guard entry != nil else {
      throw Fault(.other, "\(plan.title): there is no memory left to guard it against a crash")
    }
  }

  deinit {
    guard let entry else { return }
    // A crash handler on another thread may be reading the list, so leak it instead of freeing it.
    guard sprocket_guard_enter() else {
      _ = Unmanaged.passRetained(lowered)
      return
    }
    sprocket_guard_remove(entry)
    sprocket_guard_leave()
  }

  /// Each device has a thread of its own for it, so that a stuck bus holds up neither the stop nor another device.
  func begin() {
    guard !hasBegun else { return }
    hasBegun = true
    latch.close()
    if let simulated {
      for action in plan.actions { simulated.perform(action) }
      return done.signal()
    }
    let run: @Sendable () -> Void = { [plan, latch, problems, done] in
      latch.waitForWrite()
      let found = plan.run()
      problems.withLock { $0 = found }
      done.signal()
    }
    do { try startThread(run) } catch { run() }
  }

  /// Returns what went wrong.
  func finish(by limit: Instant) -> [String] {
    begin()
    if simulated == nil { sprocket_signals_allow(UInt32(Self.patience.components.seconds)) }
    guard done.wait(for: max(limit - .monotonic, .zero)) else {
      return ["\(plan.title) may not be safe: it did not answer in \(Self.patience.written); check its wiring"]
    }
    return problems.withLock { $0 }
  }
}
