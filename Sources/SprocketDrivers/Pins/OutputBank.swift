import SprocketCore

/// Every output of the app. All writes pass through here, beneath every driver, which is what makes the order of
/// switching, the guards and the safe state hold whatever a reducer or a driver does.
final class OutputBank: Driver {
  private let finder: LineFinder
  private let probes: Probes
  private let declared: [PinSpec]
  private var context: DriverContext?
  private var groups: [OutputPins] = []
  /// The groups with something that should go on.
  private var waiting: [OutputPins] = []
  /// The guarded lines, by deadline id.
  private var guarded: [(line: OutputLine, group: OutputPins)] = []
  /// Nothing is written until the seed frame has been rendered.
  private var isLive: Bool = false
  private var isSafe: Bool = false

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
    waiting.reserveCapacity(groups.count)
    return group
  }

  // MARK: Switching

  /// Acts on a change in what a driver wants.
  func update(_ group: OutputPins) throws {
    guard isLive, let context else { return }
    try switchOff(group, context)
    if !group.isWaiting, group.hasMoreToSwitchOn {
      group.isWaiting = true
      waiting.append(group)
    }
    guard !waiting.isEmpty else { return }
    if context.isRendering { context.requestCommit() } else { try commit() }
  }

  /// Switches on whatever is waiting and allowed.
  func commit() throws {
    guard let context else { return }
    if !isLive { try goLive(context) }
    for group in waiting { try switchOn(group, context) }
    waiting.removeAll { !$0.isWaiting }
  }

  private func switchOff(_ group: OutputPins, _ context: DriverContext) throws {
    var wentOff: UInt64 = 0
    for (index, line) in group.lines.enumerated() where line.isOn && (!line.isWanted || line.isLockedOut) {
      line.isOn = false
      if line.deadlineID != nil { wentOff |= 1 << index }
    }
    for request in group.requests { try write(request.levels & group.levels(of: request), to: request) }
    guard wentOff != 0 else { return }
    for (index, line) in group.lines.enumerated() where wentOff >> index & 1 == 1 {
      // Read after the write, so that a slow chip cannot shorten the dead time.
      line.changedAt = context.preciseNow
      if let id = line.deadlineID { context.cancelDeadline(id: id) }
    }
  }

  private func switchOn(_ group: OutputPins, _ context: DriverContext) throws {
    for line in group.lines where line.isWaiting && guardsAllow(line, of: group, context) { turnOn(line, context) }
    for request in group.requests { try write(group.levels(of: request), to: request) }
    group.isWaiting = group.lines.contains { $0.isWaiting }
  }

  private func write(_ levels: UInt64, to request: OutputRequest) throws {
    if !isSafe || request.holdsLevel { try request.write(levels) }
  }

  /// Requests every line, each at its level in the seed frame, and those that are off first.
  private func goLive(_ context: DriverContext) throws {
    isLive = true
    linkGuards()
    for group in groups {
      // An interlocked line starts off and waits its dead time: its partner may have been on a moment ago, in a run
      // that crashed.
      for line in group.lines where line.isWanted && line.partners.isEmpty { turnOn(line, context) }
      for request in group.requests where group.levels(of: request) == 0 { try request.write(0) }
    }
    for group in groups {
      for request in group.requests { try request.write(group.levels(of: request)) }
      group.isWaiting = true
    }
    for (line, _) in guarded { line.changedAt = context.preciseNow }
    waiting.append(contentsOf: groups)
  }

  // MARK: Guards

  private func linkGuards() {
    let lines = groups.flatMap(\.lines)
    for group in groups {
      for line in group.lines {
        line.partners = lines.filter { line.spec.isInterlocked(with: $0.spec) }
        guard !line.partners.isEmpty || line.spec.maxOn != nil else { continue }
        line.deadlineID = guarded.count
        guarded.append((line, group))
      }
    }
  }

  private func guardsAllow(_ line: OutputLine, of group: OutputPins, _ context: DriverContext) -> Bool {
    guard let id = line.deadlineID else { return true }
    guard !isSafe else { return false }
    if let partner = line.partners.first(where: \.isOn) {
      if line.refuse() {
        context.log.warning("\(line.spec.title) stays off: it is interlocked with '\(partner.spec.name)', which is on")
        group.owner.markReady()
      }
      return false
    }
    guard let clearAt = line.clearAt, clearAt > context.preciseNow else { return true }
    context.setDeadline(clearAt, id: id)
    return false
  }

  private func turnOn(_ line: OutputLine, _ context: DriverContext) {
    line.isOn = true
    guard let id = line.deadlineID else { return }
    if let limit = line.spec.maxOn {
      context.setDeadline(context.preciseNow + limit, id: id)
    } else {
      context.cancelDeadline(id: id)
    }
  }

  /// For a line that is on, its time is up. For one that is off, its dead time is over.
  func wake(deadline id: Int, _ context: DriverContext) throws {
    let (line, group) = guarded[id]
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
    (groups, waiting, guarded) = ([], [], [])
  }
}

extension OutputPins {
  fileprivate var hasMoreToSwitchOn: Bool {
    lines.contains { $0.isWaiting } || requests.contains { $0.levels != levels(of: $0) }
  }
}
