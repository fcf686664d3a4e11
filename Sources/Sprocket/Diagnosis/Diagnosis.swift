import SprocketJSON
import SprocketKinds
import SprocketRecording
import SprocketSimulation

/// What lets a person see into a run: its recordings and its socket.
final class Diagnosis {
  private let header: Header
  private let options: Options
  private let log: Log
  private let saver: CrashSaver
  /// The file for `--record`, until its recording has started.
  private var file: FileSink?
  private var flightFolder: FlightFolder?
  private var flight: FlightRecorder?
  /// What is done at a crash, in order. Nil until there is something.
  private var lastWords: Locked<[@Sendable (Int32) -> Void]>?
  private var folder: RunFolder?
  private var server: InspectionServer?
  private(set) var recorder: Recorder?
  /// The world of a simulation, whose numbers go into recordings.
  var world: RunningWorld?
  var droppedLogLines: () -> Int = { 0 }

  private var isInVirtualTime: Bool { if case .script = options.mode { true } else { false } }

  /// Does what may be slow or may fail, before any pin has been touched.
  init(of app: PreparedApp, _ options: Options, log: Log) throws {
    self.options = options
    self.log = log
    header = Header(
      app: ThisProcess.name, appVersion: app.identity.version, swiftType: String(reflecting: app.identity.type),
      isSimulated: options.mode != .run, settings: app.settings)
    saver = CrashSaver(eventType: app.program.eventType, log: log)
    if options.usesFlightRecorder { warning("the flight recorder is off") { try prepareFlightRecorder(app.program) } }
    guard let path = options.recording else { return }
    _ = try Coder.pair(for: app.program)
    file = try FileSink(path: path)
  }

  /// Starts a loop on hardware, with its recordings running from before the first render.
  func start(_ loop: Loop, _ board: Board) throws {
    do {
      try loop.start {
        warning("the flight recorder is off") { try startFlightRecorder(loop, board) }
        try startFile(loop, board)
      }
    } catch {
      end(.fault("\(error)"), at: loop.now)
      folder?.leave()
      throw error
    }
  }

  /// Starts the loop's recordings and its socket, runs `body`, and ends them as that ends.
  /// - Parameter simulated: The board whose inputs a monitor may press.
  func attend(_ loop: Loop, _ board: Board, simulated: SimulatedBoard? = nil, while body: () throws -> Int32) throws
    -> Int32
  {
    defer {
      server?.close()
      folder?.leave()
    }
    do {
      // An app runs on without its socket.
      if !isInVirtualTime { warning("there is no socket for 'sprocket status'") { try serve(loop, board, simulated) } }
      try startFile(loop, board)
      let status = try body()
      end(.exit(status: Int(status)), at: loop.now)
      return status
    } catch {
      try? loop.stop()
      end(.fault("\(error)"), at: loop.now)
      throw error
    }
  }

  static func checkFlightRecorder(for program: Program, log: Log) {
    do { _ = try Coder.pair(for: program) } catch { log.warning("the flight recorder will be off: \(error)") }
  }

  private func serve(_ loop: Loop, _ board: Board, _ simulated: SimulatedBoard?) throws {
    let folder = try ownFolder()
    let inspector = Inspector(
      of: loop, board, simulated: simulated, header: header, allowsControl: options.allowsControl, diagnosis: self)
    try loop.startHelper(inspector)
    server = try InspectionServer(in: folder.path, mailbox: inspector.mailbox)
  }

  private func ownFolder() throws -> RunFolder {
    let folder = try folder ?? RunFolder()
    self.folder = folder
    return folder
  }

  private func prepareFlightRecorder(_ program: Program) throws {
    _ = try Coder.pair(for: program)
    let folder = try ownFolder()
    saver.saveEarlierRuns(beside: folder)
    flightFolder = FlightFolder(in: folder.path)
  }

  private func startFlightRecorder(_ loop: Loop, _ board: Board) throws {
    guard let flightFolder else { return }
    let flight = try FlightRecorder(
      of: loop, probes: board.probes, header: header(for: board), in: flightFolder, log: log)
    self.flight = flight
    try addLastWords(flight.lastWords)
  }

  private func startFile(_ loop: Loop, _ board: Board) throws {
    if let file = file.take() { try startRecorder(loop, board).writer.add(file) }
  }

  /// The recorder for a file or a monitor, which is started when it is first needed.
  func startRecorder(_ loop: Loop, _ board: Board) throws -> Recorder {
    if let recorder { return recorder }
    let recorder = try Recorder(
      of: loop, probes: board.probes, world: world.map { world in { world.value.numbers } }, header: header(for: board),
      missesNothing: isInVirtualTime, log: log)
    self.recorder = recorder
    world?.observeSteps { [weak recorder] in recorder?.worldDidStep(at: $0) }
    let (writer, isInVirtualTime) = (recorder.writer, isInVirtualTime)
    try addLastWords {
      writer.end(.signal(Int($0)), at: isInVirtualTime ? .zero : .monotonic, within: .milliseconds(500))
    }
    return recorder
  }

  private func header(for board: Board) -> Header {
    var header = header
    header.unixMilliseconds = board.host.clock.unixNanoseconds / 1_000_000
    return header
  }

  private func addLastWords(_ body: @escaping @Sendable (_ signal: Int32) -> Void) throws {
    if let lastWords { return lastWords.withLock { $0.append(body) } }
    let all = Locked([body])
    try atCrash { signal in for body in all.withLock({ $0 }) { body(signal) } }
    lastWords = all
  }

  /// Ends the recordings. The flight recording is saved unless the stop was clean.
  private func end(_ ending: Entry.Ending, at time: Instant) {
    if isInVirtualTime {
      recorder?.writer.end(ending, at: time)
    } else if recorder?.writer.finish(ending, at: time) == false {
      log.error("the end of the recording is missing: it could not be written in time")
    }
    guard let flight, let flightFolder else { return }
    flight.end(ending, at: time)
    if ending == .exit(status: 0) { flightFolder.discard() } else { saver.save(from: flightFolder.runFolder) }
  }

  private func warning(_ consequence: String, _ body: () throws -> Void) {
    do { try body() } catch { log.warning("\(consequence): \(error)") }
  }
}
