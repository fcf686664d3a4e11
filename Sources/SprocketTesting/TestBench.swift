import SprocketBoards
@_exported import SprocketCore
@_exported import SprocketDrivers
import SprocketSimulation

/// Runs an app on its real loop and drivers, above simulated hardware and in virtual time.
///
/// ```swift
/// let bench = try TestBench(Porch(), board: "boards/wiring/porch.toml")
/// bench.press("button", bouncing: 5)
/// #expect(bench.isOn("lamp"))
/// bench.advance(by: .seconds(30))
/// #expect(!bench.isOn("lamp"))
/// ```
///
/// Each action returns when the app has nothing more to do at that instant. A wrong name, or a fault that would end
/// the app, fails the test at the line that caused it, under Swift Testing and under XCTest.
public final class TestBench<Frame: Sendable, Event: Sendable> {
  package let simulation: Simulation
  let journal: Journal<Frame, Event>

  /// Starts an app.
  /// - Parameters:
  ///   - app: The app. The `[app]` table of the wiring file replaces its settings.
  ///   - board: The wiring file. With none, every pin is virtual and nothing is debounced.
  ///   - start: How the world is when the app starts.
  /// - Throws: The fault that would keep the app from starting.
  public convenience init<A: App<Frame, Event>>(_ app: A, board: BoardSource? = nil, start: BenchStart = BenchStart())
    throws
  {
    let journal = Journal<Frame, Event>()
    let prepared = try PreparedApp(app, wiring: board?.read()) { app in
      journal.program(seed: app.seed, wiring: app.wiring, reduce: app.reduce)
    }
    try self.init(prepared, journal: journal, start: start)
  }

  /// Starts a part of an app, or a driver on its own.
  public convenience init(
    seed: Frame, board: BoardSource? = nil, start: BenchStart = BenchStart(),
    reduce: @escaping (inout Frame, Event, Context) -> Void = { _, _, _ in },
    @WiringBuilder<Frame, Event> wiring: () -> WireGroup<Frame, Event>
  ) throws {
    let journal = Journal<Frame, Event>()
    let program = journal.program(seed: seed, wiring: wiring(), reduce: reduce)
    try self.init(PreparedApp(program, wiring: board?.read()), journal: journal, start: start)
  }

  private init(_ app: PreparedApp, journal: Journal<Frame, Event>, start: BenchStart) throws {
    self.journal = journal
    simulation = Simulation(
      app.program, plan: app.plan, poller: SimulatedPoller(), behaviour: start.behaviour, log: journal.log)
    simulation.board.observe { journal.activities.append($0) }
    try start.apply(to: simulation.board)
    try simulation.loop.start()
    try simulation.settle()
  }

  /// The frame as it is now.
  public var frame: Frame { simulation.program.currentFrame as! Frame }

  /// The virtual time, which starts at zero.
  public var now: Instant { simulation.now }

  /// What the app and its drivers have logged, each line as "level: message".
  public var log: [String] { journal.logLines }

  /// The status that the app exited with, or nil while it runs.
  public var exitStatus: Int32? { simulation.loop.exitStatus }

  /// The events that have been reduced since the last call.
  public func takeEvents() -> [Event] {
    defer { journal.events = [] }
    return journal.events
  }

  /// Reduces an event as if a driver had emitted it.
  public func send(_ event: Event, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { _ in
      guard journal.inbox.send(event) == .sent else { throw Fault(.other, "too many events were sent during a stall") }
    }
  }

  /// Moves virtual time on, stopping at every deadline on the way. It takes no real time to speak of.
  public func advance(by duration: Duration, file: StaticString = #filePath, line: UInt = #line) {
    checking(file, line) { try wait(duration) }
  }

  /// Holds the loop still while `body` acts and time passes, as a slow reducer or a busy machine would. Edges and
  /// bytes pile up in the simulated kernel, and can overflow there.
  public func stall(file: StaticString = #filePath, line: UInt = #line, _ body: () throws -> Void) rethrows {
    let wasStalled = isStalled
    isStalled = true
    defer {
      isStalled = wasStalled
      checking(file, line) { try wait(.zero) }
    }
    try body()
  }

  /// Sends the app SIGHUP.
  public func hangUp(file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { $0.poller.raise(.hangUp) }
  }

  /// Stops the app as SIGTERM would. Its pins and what it sent can still be looked at.
  public func stop(file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { $0.poller.raise(.stop) }
  }

  /// Steps the calendar clock.
  public func setWallClock(
    to time: LocalTime, synchronised: Bool = true, file: StaticString = #filePath, line: UInt = #line
  ) {
    act(file, line) { board in
      board.clock.set(time)
      board.clock.isSynchronised = synchronised
    }
  }

  // MARK: Running

  private var isStalled: Bool = false

  /// Changes the world, and lets the app answer.
  func act(_ file: StaticString, _ line: UInt, _ body: (SimulatedBoard) throws -> Void) {
    checking(file, line) {
      if let exitStatus { throw Fault(.other, "the app has already exited, with status \(exitStatus)") }
      try body(simulation.board)
      try wait(.zero)
    }
  }

  func wait(_ duration: Duration) throws {
    if isStalled {
      simulation.board.poller.advance(to: now + duration)
    } else {
      try simulation.run(until: now + duration)
    }
  }

  @discardableResult func checking<Result>(_ file: StaticString, _ line: UInt, _ body: () throws -> Result) -> Result? {
    do {
      return try body()
    } catch {
      reportFailure("\(error)", file: file, line: line)
      return nil
    }
  }
}
