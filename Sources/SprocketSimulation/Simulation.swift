import SprocketCore
import SprocketDrivers

/// A program on the real loop and drivers, above a simulated board.
package final class Simulation {
  /// An app that is still busy after this many turns at one instant is feeding itself.
  private static let turnLimit: Int = 20_000

  package let board: SimulatedBoard
  /// A restart after a power cut replaces these two.
  package private(set) var program: Program
  package private(set) var loop: Loop
  /// Makes the program afresh for a restart. Without it, the power cannot come back.
  package var remakeProgram: (() throws -> Program)?
  /// Called in `run(until:)` whenever the app has settled. It returns whether time may go on.
  package var onSettling: (() -> Bool)?
  /// Called when a control shows a new value, also after a restart. Set it before the start.
  package var onControlChange: ((ControlSpec, ControlValue) -> Void)?
  /// How many times the app has started.
  package private(set) var startCount: Int = 0
  private let log: Log

  /// Builds everything but starts nothing, so that the board can be set up first.
  package init(
    _ program: Program, plan: HardwarePlan, poller: SimulatedPoller,
    disk: SimulatedDisk = SimulatedDisk(), log: Log
  ) {
    (self.program, self.log) = (program, log)
    board = SimulatedBoard(plan: plan, claims: program.claims, poller: poller, disk: disk)
    loop = Loop(program, poller: poller, devices: board.devices, isSimulated: true, log: log)
  }

  deinit {
    try? loop.stop()
    board.poller.virtual.close()
  }

  /// Lets the world set the scene, and starts the app.
  package func start() throws {
    try board.world?.start(at: now, clock: board.clock)
    try startLoop()
  }

  private func startLoop() throws {
    startCount += 1
    if let onControlChange { loop.controls.observe { [specs = loop.controls.specs] in onControlChange(specs[$0], $1) } }
    try loop.start()
  }

  package var now: Instant { board.poller.now }

  /// Turns the loop until it has nothing left to do at this instant, and stops it if the app asks.
  package func settle() throws {
    var idleTurns = 0
    while loop.exitStatus == nil {
      let unread = unreadCount
      let hasRunEffects = board.poller.virtual.runEffects()
      guard try loop.turn(mayWait: false) || hasRunEffects else { return }
      // Working through a long input is progress.
      idleTurns = unreadCount < unread ? 0 : idleTurns + 1
      guard idleTurns < Self.turnLimit else {
        try loop.stop()
        throw Fault(
          .other, "the app never settles at \(now): its events keep causing more events, with no time between")
      }
    }
    try loop.stop()
    // So that the effects see that they were cancelled.
    _ = board.poller.virtual.runEffects()
  }

  /// When the app or anything round it next has something to do.
  package var nextMoment: Instant {
    min(loop.exitStatus == nil ? loop.nextDeadline ?? .never : .never, board.nextMoment)
  }

  /// Runs in virtual time, stopping at each deadline, planned action and step of the world on the way.
  package func run(until end: Instant) throws {
    try settle()
    while onSettling?() ?? true {
      let next: Instant = nextMoment
      guard next <= end, next != .never else { return board.poller.advance(to: end) }
      try move(to: next)
      try settle()
    }
  }

  /// Lets time pass for all but the app.
  package func stall(until end: Instant) throws {
    while case let next = board.nextMoment, next <= end, next != .never { try move(to: next) }
    board.poller.advance(to: end)
  }

  /// Moves time on, to no later than the board's next moment.
  func move(to time: Instant) throws {
    board.poller.advance(to: time)
    try board.catchUp()
  }

  private var unreadCount: Int {
    var count: Int = 0
    for port in board.ports where port.part == nil { count += port.peer.unreadCount }
    return count
  }

  // MARK: Power

  /// Whether the app has ended by itself or by a signal, and so will not start again.
  package var hasExited: Bool { loop.exitStatus != nil && board.hasPower }

  /// Ends the app at once. Stored state that was waiting for its write is lost, and chips forget their settings.
  package func cutPower() throws {
    guard board.hasPower else { return }
    board.hasPower = false
    board.disk.state.withLock { $0.changesUntilCut = 0 }
    defer { board.disk.restorePower() }
    try loop.stop()
    _ = board.poller.virtual.runEffects()
    for part in board.parts {
      // As if unplugged, and not just reset: that is a dip in mid-measurement, which a DS18B20 would report.
      let fault: SimulatedChip.Fault? = part.chip.fault
      part.chip.fault = .unplugged
      part.chip.fault = fault
    }
  }

  /// Starts the app again, from its seed and its stored state.
  package func restorePower() throws {
    guard !board.hasPower else { return }
    guard let remakeProgram else { throw Fault(.other, "this simulation cannot start its app a second time") }
    program = try remakeProgram()
    board.devices.reopen()
    loop = Loop(program, poller: board.poller, devices: board.devices, isSimulated: true, log: log)
    board.hasPower = true
    try startLoop()
  }
}
