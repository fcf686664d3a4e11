import SprocketBoards
@_exported import SprocketCore
@_exported import SprocketDrivers
import SprocketKinds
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
  let stubs: Stubs
  /// What the test has asserted so far.
  var asserted: Assertions<Frame>
  /// Where the bench was made, for failures that are found when it goes.
  let origin: Origin
  /// Takes the place of failing the test, while `explore` is in charge.
  var divertFailure: ((String) -> Void)?
  private var isStalled: Bool = false

  /// Whether the test fails on any change that it does not assert, and on any effect that it leaves running.
  ///
  /// Each change to the frame, to an output, to what a port was sent, and each activity, must then be matched by an
  /// `expect` before the next action. Setting this accepts all that has happened so far.
  public var isExhaustive: Bool = false {
    didSet { acceptAll() }
  }

  /// Starts an app.
  /// - Parameters:
  ///   - app: The app. The `[app]` table of the wiring file replaces its settings.
  ///   - board: The wiring file. With none, every pin is virtual and nothing is debounced.
  ///   - start: How things are when the app starts.
  ///   - stubbing: The feedbacks and drivers that must not run.
  /// - Throws: The fault that would keep the app from starting.
  public convenience init<A: App<Frame, Event>>(
    _ app: A, board: BoardSource? = nil, start: BenchStart = BenchStart(), stubbing: [StubTarget] = [],
    file: StaticString = #filePath, line: UInt = #line
  ) throws {
    let journal = Journal<Frame, Event>()
    let makeProgram: (A) -> Program = { journal.program(seed: $0.seed, wiring: $0.wiring, reduce: $0.reduce) }
    let prepared = try PreparedApp(app, wiring: board.map { WiringFile(try $0.read()) }, makeProgram: makeProgram)
    try self.init(prepared, journal, start, stubbing, Origin(file: file, line: line)) {
      makeProgram(prepared.app as! A)
    }
  }

  /// Starts an app in a world, which sets its inputs and sensors as time passes. The other options are as without one.
  public convenience init<A: App<Frame, Event>>(
    _ app: A, in world: some World, board: BoardSource? = nil, start: BenchStart = BenchStart(),
    stubbing: [StubTarget] = [], file: StaticString = #filePath, line: UInt = #line
  ) throws {
    var start: BenchStart = start
    start.world = world
    try self.init(app, board: board, start: start, stubbing: stubbing, file: file, line: line)
  }

  /// Starts a part of an app, or a driver on its own. The options are those of the initialiser for an app.
  public convenience init(
    seed: Frame, board: BoardSource? = nil, start: BenchStart = BenchStart(), stubbing: [StubTarget] = [],
    file: StaticString = #filePath, line: UInt = #line,
    reduce: @escaping (inout Frame, Event, Context) -> Void = { _, _, _ in },
    @WiringBuilder<Frame, Event> wiring: () -> WireGroup<Frame, Event>
  ) throws {
    let journal = Journal<Frame, Event>()
    let wires: WireGroup<Frame, Event> = wiring()
    let makeProgram: () -> Program = { journal.program(seed: seed, wiring: wires, reduce: reduce) }
    let prepared = try PreparedApp(makeProgram(), wiring: board.map { WiringFile(try $0.read()) })
    try self.init(prepared, journal, start, stubbing, Origin(file: file, line: line), remake: makeProgram)
  }

  private init(
    _ app: PreparedApp, _ journal: Journal<Frame, Event>, _ start: BenchStart, _ targets: [StubTarget],
    _ origin: Origin, remake: @escaping () -> Program
  ) throws {
    var program = app.program
    WireWarnings.print(of: program, file: origin.file, line: origin.line)
    stubs = try Stubs(targets, in: &program)
    self.journal = journal
    self.origin = origin
    asserted = Assertions(frame: program.currentFrame as! Frame)
    simulation = Simulation(
      program, plan: app.plan, poller: SimulatedPoller(),
      disk: (start.disk ?? BenchDisk()).simulated, log: journal.log)
    simulation.remakeProgram = { [stubs] in stubs.applied(to: remake()) }
    simulation.board.observe { journal.traffic.append($0) }
    try start.apply(to: simulation.board)
    try simulation.start()
    try simulation.settle()
  }

  deinit {
    finish(file: origin.file, line: origin.line)
  }

  /// The frame as it is now.
  public var frame: Frame { simulation.program.currentFrame as! Frame }

  /// The virtual time, which starts at zero.
  public var now: Instant { simulation.now }

  /// What the app and its drivers have logged, each line as "level: message". Sprocket may reword its own.
  public var log: [String] { journal.logLines }

  /// What `systemctl status` would show of a `StatusLine`.
  public var statusLine: String? { simulation.board.service.status }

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
    checkNothingIsUnasserted(file, line)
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
    to time: LocalTime, isSynchronised: Bool = true, file: StaticString = #filePath, line: UInt = #line
  ) {
    act(file, line) { board in
      board.clock.set(time)
      board.clock.isSynchronised = isSynchronised
    }
  }

  /// Waits, in real time, for effects that have left the bench's control: on the main actor, say, or in `Task.sleep`.
  /// Virtual time stands still meanwhile. It fails the test if `isDone` is not true of the frame within `timeout`.
  public func wait(
    until isDone: (Frame) -> Bool, timeout: Duration = .seconds(10), isolation: isolated (any Actor)? = #isolation,
    file: StaticString = #filePath, line: UInt = #line
  ) async {
    let limit = ContinuousClock.now + timeout
    while checking(file, line, { try wait(.zero) }) != nil, !isDone(frame) {
      guard .now < limit, exitStatus == nil, (try? await Task.sleep(for: .milliseconds(1))) != nil else {
        return fail("the frame never came to be as the test was waiting for", file, line)
      }
    }
  }

  /// The stand-in of a device, for what only its kind can do: `bench.device(CANBus.self, "bus").isUp = false`.
  ///
  /// The app answers a change at the next action, such as `advance(by: .zero)`.
  /// - Throws: A fault, if the app has no such device.
  public func device<Kind: DeviceKind>(_ kind: Kind.Type, _ name: String) throws -> Kind.Simulated {
    try simulation.board.device(kind, named: name)
  }

  // MARK: Running

  /// Acts on the board, and lets the app answer.
  func act(_ file: StaticString, _ line: UInt, _ body: (SimulatedBoard) throws -> Void) {
    checkNothingIsUnasserted(file, line)
    checking(file, line) {
      if let exitStatus { throw Fault(.other, "the app has already exited, with status \(exitStatus)") }
      try body(simulation.board)
      try wait(.zero)
    }
  }

  func wait(_ duration: Duration) throws {
    if isStalled {
      try simulation.stall(until: now + duration)
    } else {
      try simulation.run(until: now + duration)
    }
  }

  @discardableResult func checking<Result>(_ file: StaticString, _ line: UInt, _ body: () throws -> Result) -> Result? {
    do {
      return try body()
    } catch {
      fail("\(error)", file, line)
      return nil
    }
  }

  func fail(_ message: String, _ file: StaticString, _ line: UInt) {
    if let divertFailure { divertFailure(message) } else { reportFailure(message, file: file, line: line) }
  }
}
