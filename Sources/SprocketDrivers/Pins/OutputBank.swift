import SprocketCore

/// Every output of the app. All writes pass through here, beneath every driver, which is what makes the order of
/// switching, the guards and the safe state hold whatever a reducer or a driver does.
final class OutputBank: Driver {
  private let finder: LineFinder
  private let probes: Probes
  private let declared: [PinSpec]
  private var groups: [OutputPins] = []
  /// By deadline id.
  private var guarded: [GuardedLine] = []
  @exclusivity(unchecked) private var context: DriverContext?
  /// The groups with something that should go on are the first `waitingCount` of these. `groups` keeps them alive.
  @exclusivity(unchecked) private var waiting: [Unmanaged<OutputPins>] = []
  @exclusivity(unchecked) private var waitingCount: Int = 0
  /// Nothing is written until the seed frame has been rendered.
  @exclusivity(unchecked) private var isLive: Bool = false
  @exclusivity(unchecked) private var isSafe: Bool = false

  init(lines: LineFinder, probes: Probes, declared: [PinSpec]) {
    finder = lines
    self.probes = probes
    self.declared = declared
  }

  func start(_ context: DriverContext) {
    self.context = context
  }

  /// Nil once the outputs are live, when the interlocks are already linked.
  func open(_ specs: [PinSpec], for owner: DriverContext) -> OutputPins? {
    guard !isLive else { return nil }
    let group = OutputPins(specs: specs, finder: finder, probes: probes, bank: self, owner: owner)
    groups.append(group)
    waiting.append(.passUnretained(group))
    return group
  }

  // MARK: Switching

  /// Acts on a change in what a driver wants: off at once, and on when the render is over.
  func update(_ group: OutputPins) throws {
    guard isLive else { return }
    let wentOff = group.on & (~group.wanted | group.lockedOut)
    group.on &= ~wentOff
    var hasMore = group.waiting != 0
    try group.forEachRequest { request, levels in
      try write(request.levels & levels, to: request)
      hasMore = hasMore || request.levels != levels
    }
    if wentOff & group.guardedMask != 0 { noteGuarded(wentOff, wentOffIn: group) }
    if hasMore, !group.isWaiting {
      group.isWaiting = true
      waiting[waitingCount] = .passUnretained(group)
      waitingCount &+= 1
    }
    guard waitingCount > 0 else { return }
    if group.owner.isRendering { group.owner.requestCommit() } else if let context { try commit(context) }
  }

  /// Switches on whatever is waiting and allowed.
  func commit(_ context: DriverContext) throws {
    if !isLive { try goLive(context) }
    for index in 0..<waitingCount {
      try waiting[index]._withUnsafeGuaranteedRef { group in
        if group.waiting & group.guardedMask != 0 { turnOnGuarded(in: group, context) }
        group.on |= group.waiting & ~group.guardedMask
        try group.forEachRequest { try write($1, to: $0) }
      }
    }
    // Only now, so that a write that fails leaves the list whole.
    var stillWaiting = 0
    defer { waitingCount = stillWaiting }
    for index in 0..<waitingCount {
      waiting[index]._withUnsafeGuaranteedRef { group in
        group.isWaiting = group.waiting != 0
        guard group.isWaiting else { return }
        waiting[stillWaiting] = waiting[index]
        stillWaiting += 1
      }
    }
  }

  @inline(__always) private func write(_ levels: UInt64, to request: OutputRequest) throws {
    if !isSafe || request.holdsLevel { try request.write(levels) }
  }

  /// Requests every line, each at its level in the seed frame, and those that are off first.
  @inline(never) private func goLive(_ context: DriverContext) throws {
    isLive = true
    guarded = groups.flatMap(\.guarded)
    for (id, line) in guarded.enumerated() {
      (line.deadlineID, line.partners) = (id, guarded.filter { line.spec.isInterlocked(with: $0.spec) })
    }
    for group in groups {
      group.on = group.wanted & ~group.guardedMask
      // An interlocked line starts off and waits its dead time: its partner may have been on a moment ago, in a run
      // that crashed.
      for line in group.guarded where group.wanted & line.mask != 0 && line.partners.isEmpty { turnOn(line, context) }
      try group.forEachRequest { if $1 == 0 { try $0.write(0) } }
    }
    for group in groups {
      try group.forEachRequest { try $0.write($1) }
      group.isWaiting = true
    }
    for line in guarded { line.changedAt = context.preciseNow }
    waitingCount = groups.count
  }

  // MARK: Guards

  func guards(_ pin: PinSpec) -> Bool {
    pin.maxOn != nil || declared.contains(where: pin.isInterlocked)
  }

  @inline(never) private func noteGuarded(_ bits: UInt64, wentOffIn group: OutputPins) {
    for line in group.guarded where bits & line.mask != 0 {
      // Read after the write, so that a slow chip cannot shorten the dead time.
      line.changedAt = group.owner.preciseNow
      context?.cancelDeadline(id: line.deadlineID)
    }
  }

  @inline(never) private func turnOnGuarded(in group: OutputPins, _ context: DriverContext) {
    for line in group.guarded where group.waiting & line.mask != 0 && guardsAllow(line, context) {
      turnOn(line, context)
    }
  }

  private func guardsAllow(_ line: GuardedLine, _ context: DriverContext) -> Bool {
    guard !isSafe else { return false }
    if let partner = line.partners.first(where: \.isOn) {
      if line.refuse() {
        context.log.warning("\(line.spec.title) stays off: it is interlocked with '\(partner.spec.name)', which is on")
        line.group?.owner.markReady()
      }
      return false
    }
    guard let clearAt = line.clearAt, clearAt > context.preciseNow else { return true }
    context.setDeadline(clearAt, id: line.deadlineID)
    return false
  }

  private func turnOn(_ line: GuardedLine, _ context: DriverContext) {
    line.group?.on |= line.mask
    if let limit = line.spec.maxOn {
      context.setDeadline(context.preciseNow + limit, id: line.deadlineID)
    } else {
      context.cancelDeadline(id: line.deadlineID)
    }
  }

  /// For a line that is on, its time is up. For one that is off, its dead time is over.
  func wake(deadline id: Int, _ context: DriverContext) throws {
    let line = guarded[id]
    guard let group = line.group else { return }
    let hasTripped = line.isOn
    if hasTripped { line.lockOut() }
    try update(group)
    // After the write, because a log can block.
    guard hasTripped, let limit = line.spec.maxOn else { return }
    context.log.warning("\(line.spec.title) was switched off: it had been on for its max-on of \(limit.written)")
    group.owner.markReady()
  }

  // MARK: Ending

  /// Writes every safe level, off before on. One that fails does not keep the others from being written.
  func makeSafe() throws {
    guard !isSafe else { return }
    isSafe = true
    var failure: (any Error)?
    // A start that fails can leave drivers unstarted, and their pins as an earlier run that was killed left them.
    let opened = groups.flatMap(\.requests)
    let unopened = declared.filter { pin in !opened.contains { $0.pins.contains(pin) } }
    let requests = opened + unopened.map { OutputRequest(pins: [$0], finder: finder, probes: probes) }
    for mask in [\SafeLevels.offMask, \.onMask] {
      for request in requests {
        do { try request.makeSafe(request.safe[keyPath: mask]) } catch { failure = failure ?? error }
      }
    }
    if let failure { throw failure }
  }

  func release() {
    for group in groups { group.close() }
    (guarded, waiting, waitingCount, groups, context) = ([], [], 0, [], nil)
  }
}
