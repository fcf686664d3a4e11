import SprocketKinds

/// Every output of the app. All writes pass through here, beneath every driver, which is what makes the order of
/// switching, the guards and the safe state hold whatever a reducer or a driver does.
final class OutputBank: Driver, SharedHardware {
  private enum DeadlineID {
    static let guards: Int = 0
    static let readBack: Int = 1
  }

  let finder: LineFinder
  let guards: Guards?
  private let outputs: [Device<PinSpec>]
  private let ranks: [String: Int]
  private var groups: [OutputPins] = []
  @exclusivity(unchecked) private var context: DriverContext?
  /// The ends of the list of groups with something that should go on. `groups` keeps them alive.
  @exclusivity(unchecked) private var firstWaiting: Unmanaged<OutputPins>?
  @exclusivity(unchecked) private var lastWaiting: Unmanaged<OutputPins>?
  @exclusivity(unchecked) private var needsSettling: Bool = false
  /// From when the seed frame has been rendered, until a write fails.
  @exclusivity(unchecked) private var isLive: Bool = false
  @exclusivity(unchecked) private var isSafe: Bool = false
  /// After one write has failed, nobody knows what is on. So no other is made, even if the driver ignores the error.
  private var failure: (any Error)?
  /// Drivers that have yet to hand over the first levels of their inputs.
  private var unheardDrivers: Int = 0

  init(pins: [Device<PinSpec>], finder: LineFinder) {
    self.finder = finder
    outputs = pins.filter { !$0.claim.isInput }
    ranks = outputs.map(\.spec).ranks
    guards = Guards(of: pins)
  }

  func start(_ context: DriverContext) {
    self.context = context
    if !outputs.isEmpty { context.onCommit { try self.commit() } }
  }

  /// Nil once the outputs are live.
  func open(_ pins: [Device<PinSpec>], for owner: DriverContext) -> OutputPins? {
    guard !isLive, failure == nil else { return nil }
    let group = OutputPins(pins: pins.map(member), bank: self, owner: owner)
    groups.append(group)
    return group
  }

  private func member(_ pin: Device<PinSpec>) -> OutputRequest.Member {
    OutputRequest.Member(spec: pin.spec, probe: pin.probe, rank: ranks[pin.spec.name.lowercased()] ?? 0)
  }

  // MARK: Switching

  /// Acts on a change in what a driver wants: off at once, and on when the render is over.
  @inline(__always) func update(_ group: OutputPins) throws {
    guard isLive else { return try checkNothingHasFailed() }
    do { try switchOff(in: group) } catch { throw latch(error) }
    if firstWaiting != nil || needsSettling, !group.owner.requestCommit() { try commit() }
  }

  @inline(__always) private func switchOff(in group: OutputPins) throws {
    if group.guardedMask != 0 { try tellGuards(of: group) }
    group.on &= group.wanted
    let isDone: Bool = try group.write(onlyOff: true, isSafe: isSafe)
    guard !isDone || group.wanted & ~group.guardedMask & ~group.on != 0, !group.isWaiting else { return }
    group.isWaiting = true
    let entry: Unmanaged<OutputPins> = .passUnretained(group)
    if let lastWaiting { lastWaiting._withUnsafeGuaranteedRef { $0.nextWaiting = entry } } else { firstWaiting = entry }
    lastWaiting = entry
  }

  @inline(never) private func tellGuards(of group: OutputPins) throws {
    if !isSafe, try guards?.follow(group) == true { needsSettling = true }
  }

  /// Switches on whatever is waiting and allowed.
  private func commit() throws {
    do {
      if !isLive { try goLive() }
      // First, so that a line whose time is up is off before a modulated signal would put it on again.
      if needsSettling { try settle() }
      while let first = firstWaiting {
        try first._withUnsafeGuaranteedRef { group in
          (firstWaiting, group.nextWaiting, group.isWaiting) = (group.nextWaiting, nil, false)
          group.on |= group.wanted & ~group.guardedMask
          try group.write(onlyOff: false, isSafe: isSafe)
        }
      }
      lastWaiting = nil
    } catch {
      throw latch(error)
    }
  }

  @inline(never) private func settle() throws {
    needsSettling = false
    guard let context, !isSafe, let next = try guards?.settle(context) else {
      return context?.cancelDeadline(id: DeadlineID.guards) ?? ()
    }
    context.setDeadline(next, id: DeadlineID.guards)
  }

  @inline(never) private func latch(_ error: any Error) -> any Error {
    (failure, isLive) = (failure ?? error, false)
    // The wake throws it again, where no driver can catch it.
    if let context { context.setDeadline(context.now, id: DeadlineID.guards) }
    return error
  }

  @inline(never) private func checkNothingHasFailed() throws {
    if let failure { throw failure }
  }

  // MARK: Starting

  /// Requests every line, each at its level in the seed frame, and those that are off first.
  @inline(never) private func goLive() throws {
    try checkNothingHasFailed()
    guard let context else { return }
    isLive = true
    let unwatched = guards?.lines.filter { $0.device.claim.isInput && !$0.isWatched } ?? []
    if !unwatched.isEmpty { try context.startHelper(GuardWatcher(inputs: unwatched.map(\.device), bank: self)) }
    try guards?.begin(context)
    for group in groups {
      group.on |= group.wanted & ~group.guardedMask
      try group.requestThoseThatAreOff()
    }
    for group in groups {
      try group.write(onlyOff: false, isSafe: false)
      // What the app makes of some first levels, without the rest, is not what it means.
      group.isPassing = unheardDrivers == 0
    }
    guards?.noteFirstWrite(at: context.preciseNow)
    needsSettling = guards != nil
    try readBack(context)
  }

  func expectFirstLevels() {
    if !isLive { unheardDrivers += 1 }
  }

  func noteFirstLevelsTaken() {
    unheardDrivers = max(unheardDrivers - 1, 0)
    // By then they have been reduced.
    if unheardDrivers == 0 { context?.wakeAtEndOfTurn() }
  }

  // MARK: Waking

  func noteGuardInput(_ line: GuardedLine, isOn: Bool) throws {
    line.isOn = isOn
    guard isLive else { return }
    needsSettling = true
    try commit()
  }

  /// The first levels have been reduced, or the backstop has acted.
  func wake(notice: Notice, _ context: DriverContext) throws {
    guard isLive else { return }
    for group in groups where !group.isPassing && notice == .turnEnded {
      group.resume()
      do { try switchOff(in: group) } catch { throw latch(error) }
    }
    needsSettling = guards != nil
    try commit()
  }

  func wake(deadline id: Int, _ context: DriverContext) throws {
    try checkNothingHasFailed()
    if id == DeadlineID.readBack {
      do { try readBack(context) } catch { throw latch(error) }
    } else {
      needsSettling = true
      try commit()
    }
  }

  private func readBack(_ context: DriverContext) throws {
    guard !isSafe, groups.contains(where: { $0.requests.contains { $0.isReadBack } }) else { return }
    for group in groups {
      for request in group.requests { try request.readBack() }
    }
    context.setDeadline(context.now + .seconds(1), id: DeadlineID.readBack)
  }

  // MARK: Ending

  /// Writes every safe level, off before on. One that fails does not keep the others from being written.
  func makeSafe() throws {
    guard !isSafe else { return }
    isSafe = true
    defer { guards?.end() }
    var failure: (any Error)?
    // A start that fails can leave drivers unstarted, and their pins as an earlier run that was killed left them.
    let opened = groups.flatMap(\.requests)
    let unopened = outputs.filter { pin in !opened.contains { $0.pins.contains(pin.spec) } }
    let requests = (opened + unopened.map { OutputRequest([member($0)], finder: finder) })
      .sorted { $0.safe.rank > $1.safe.rank }
    for mask in [\SafeLevels.offMask, \.onMask] {
      for request in requests {
        do { try request.makeSafe(request.safe[keyPath: mask]) } catch { failure = failure ?? error }
      }
    }
    if let failure { throw failure }
  }

  func close() {
    for group in groups { group.close() }
    for line in guards?.lines ?? [] { line.unlink() }
    (firstWaiting, lastWaiting, groups, context, isLive) = (nil, nil, [], nil, false)
  }
}

/// Reads the inputs that guards need and no driver has opened.
private struct GuardWatcher: Driver {
  let inputs: [Device<PinSpec>]
  let bank: OutputBank

  func start(_ context: DriverContext) throws {
    try InputPins.open(inputs, edges: .both, bank: bank, for: context)
  }
}
