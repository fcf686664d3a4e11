/// Runs one program: waits, takes events from the drivers, reduces each and renders the result.
///
/// This file holds the state and the life cycle. `Loop+Turn` gathers events and `Loop+Reduce` consumes them.
/// One thread uses a loop and nothing re-enters it, so its hot properties skip the run-time check of exclusive access.
@usableFromInline package final class Loop: Opaque {
  /// At a stop, a driver that asked to hear of it hands over what it holds, up to this many quotas.
  private static let roundsAtStop: Int = 65_536

  package let program: Program
  let poller: any Poller
  let outlet: ReducerOutlet
  let ring: EventRing
  let isSimulated: Bool
  let pollResults: UnsafeMutableBufferPointer<PollResult> = .allocate(capacity: 64)

  @exclusivity(unchecked) package internal(set) var now: Instant
  @exclusivity(unchecked) var deadlines: DeadlineQueue = DeadlineQueue()
  @exclusivity(unchecked) var watches: WatchTable
  @exclusivity(unchecked) var devices: (any Devices)?
  @exclusivity(unchecked) var commit: Commit?
  @exclusivity(unchecked) package var tap: (any LoopTap)?
  @exclusivity(unchecked) package internal(set) var statistics: LoopStatistics = LoopStatistics()

  /// The app's wires in declared order, then the helpers that their drivers started.
  @exclusivity(unchecked) var wires: [RunningWire] = []
  /// The same wires, for the paths that cannot afford to retain them.
  @exclusivity(unchecked) var borrowed: [Unmanaged<RunningWire>] = []
  /// Those of them that have a model.
  let renderers: BorrowedList<RunningWire> = BorrowedList()
  /// Those that are shown every event, as a feedback or a history is.
  let followers: BorrowedList<RunningWire> = BorrowedList()
  @exclusivity(unchecked) var ready: WireQueue = WireQueue()
  @exclusivity(unchecked) var awaitingEndOfTurn: WireQueue = WireQueue()
  /// The last wire that rendered commands, which leads to the others that did.
  @usableFromInline @exclusivity(unchecked) var commandHolder: Unmanaged<WireState>?
  var wakeable: [Int] = []
  private var madeControls: Controls?

  @usableFromInline @exclusivity(unchecked) var isRendering: Bool = false
  @usableFromInline @exclusivity(unchecked) var needsCommit: Bool = false
  /// Whether a render has left commands to clear or outputs to commit.
  @usableFromInline @exclusivity(unchecked) var hasChores: Bool = false

  /// The status that the app should exit with, once something has asked it to stop.
  @exclusivity(unchecked) package private(set) var exitStatus: Int32?
  private var isStopped: Bool = false
  private var isBusy: Bool = false

  package init(_ program: Program, poller: any Poller, devices: (any Devices)?, isSimulated: Bool, log: Log) {
    self.program = program
    self.poller = poller
    self.devices = devices
    self.isSimulated = isSimulated
    outlet = ReducerOutlet(log: log)
    now = poller.now
    ring = EventRing(of: program.eventType)
    watches = WatchTable(poller: poller)
  }

  deinit {
    pollResults.deallocate()
  }

  /// The app's controls, which are gathered when they are first asked for.
  package var controls: Controls {
    let controls: Controls = madeControls ?? Controls(of: program, log: outlet.log)
    madeControls = controls
    return controls
  }

  /// When the loop next has something to do, if nothing comes from outside.
  package var nextDeadline: Instant? { deadlines.earliest }

  package var pendingDeadlines: [Instant] { deadlines.all.sorted() }

  /// Each wire of the app that has effects running, and how many.
  package var runningEffects: [(wire: WireBlueprint, count: Int)] {
    zip(program.wires, wires).map { ($0, $1.state.runningEffects) }.filter { $0.count > 0 }
  }

  /// Turns a started loop until something asks it to stop. However it ends, outputs are safe and drivers stopped.
  package func run() throws -> Int32 {
    while true {
      if let exitStatus {
        try stop()
        return exitStatus
      }
      try turn(mayWait: true)
    }
  }

  /// Starts the drivers and renders the seed frame. If that fails, the loop is stopped.
  /// - Parameter beforeFirstRender: Runs once stored state has been restored. A recording starts there.
  package func start(beforeFirstRender: () throws -> Void = {}) throws {
    try stoppingOnFailure {
      let declared = addDeclaredWires()
      if let devices { try devices.start(addHelper(IdleDriver()).context) }
      for wire in declared { try start(wire) }
      for wire in declared { try wire.restore() }
      try beforeFirstRender()
      now = max(now, poller.now)
      (needsCommit, hasChores) = (true, true)
      try showFrame()
    }
  }

  /// Stops cleanly: outputs go safe, the app hears that it is stopping, and the drivers stop.
  package func stop() throws {
    guard !isStopped else { return }
    requestStop(status: 0)
    try stoppingOnFailure {
      try devices?.makeSafe()
      now = max(now, poller.now)
      for wire in wires where wire.state.subscriptions.contains(.stopping) {
        // Edges that are waiting came before the stop.
        if wire.state.edges != nil { try drain(wire) }
        wire.state.occurred = now
        try wire.stimulate(.notice(.stopping))
        try drain(wire)
      }
    }
    tearDown()
  }

  private func drain(_ wire: RunningWire) throws {
    for _ in 0..<Self.roundsAtStop {
      let hasMore = try takeEvents(from: wire)
      try reduceEvents()
      guard hasMore else { return }
    }
  }

  package func requestStop(status: Int32) {
    if exitStatus == nil { exitStatus = status }
  }

  func stoppingOnFailure<Result>(_ body: () throws -> Result) rethrows -> Result {
    assert(poller.isOwnThread, "a loop was used from a thread that is not its own")
    assert(setBusy(true), "the loop was re-entered, as by a reducer or a driver that acts on its own bench")
    defer { assert(setBusy(false)) }
    do {
      return try body()
    } catch {
      isRendering = false
      do { try devices?.makeSafe() } catch { outlet.log.error("\(error)") }
      tearDown()
      throw error
    }
  }

  private func setBusy(_ isBusy: Bool) -> Bool {
    defer { self.isBusy = isBusy }
    return self.isBusy != isBusy
  }

  /// Helpers come after the drivers that they work for, so that a port can still send a driver's last message.
  private func stopDrivers() {
    let (own, helpers) = (wires.prefix(program.wires.count), wires.dropFirst(program.wires.count))
    for batch in [
      own.filter { !$0.state.stopsLast }, helpers.filter { !$0.state.stopsLast }, wires.filter(\.state.stopsLast),
    ] {
      now = max(now, poller.now)
      for wire in batch where wire.state.isStarted { try? wire.stimulate(.stop) }
    }
  }

  func tearDown() {
    guard !isStopped else { return }
    isStopped = true
    requestStop(status: Fault.Kind.other.exitStatus)
    stopDrivers()
    devices?.close()
    madeControls?.close()
    while let (_, event) = ring.pop() { program.eventType.destroy(event) }
    // Drivers and devices may hold contexts, which hold the loop.
    for wire in wires { (wire.state.edges, wire.state.discarders) = (nil, []) }
    (commit, commandHolder) = (nil, nil)
    borrowed = []
    renderers.replace(with: [])
    followers.replace(with: [])
    wires = []
    devices = nil
    tap = nil
  }

  @inline(__always) func withWire<Result>(_ index: Int, _ body: (RunningWire) throws -> Result) rethrows -> Result {
    try borrowed[index]._withUnsafeGuaranteedRef(body)
  }

  // MARK: Adding wires

  func addDeclaredWires() -> [RunningWire] {
    let declared = program.wires.map(add)
    renderers.replace(with: declared.filter(\.operations.hasModel))
    followers.replace(with: declared.filter(\.operations.isFollower))
    return declared
  }

  /// Starts a driver that is no wire of the app's.
  package func startHelper(_ helper: some Driver<Never, Never>) throws {
    try start(addHelper(helper))
  }

  private func addHelper(_ helper: some Driver<Never, Never>) -> RunningWire {
    add(Wire<Never, Never>(helper).blueprint)
  }

  func add(_ blueprint: WireBlueprint) -> RunningWire {
    let operations = blueprint.makeOperations(blueprint.stub)
    let state = WireState(loop: self, index: wires.count, box: operations.box.unsafelyUnwrapped, blueprint: blueprint)
    let wire = RunningWire(operations: operations, state: state)
    wires.append(wire)
    borrowed.append(.passUnretained(wire))
    ready.reserve(forWires: wires.count)
    awaitingEndOfTurn.reserve(forWires: wires.count)
    return wire
  }

  func start(_ wire: RunningWire) throws {
    wire.state.isStarted = true
    try wire.stimulate(.start)
    markReady(wire.state)
  }
}
