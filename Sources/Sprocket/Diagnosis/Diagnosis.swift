import SprocketJSON
import SprocketKinds
import SprocketRecording
import SprocketSimulation

/// What lets a person see into a run: its recordings and its socket.
final class Diagnosis {
  private let header: Header
  private let options: Options
  private let log: Log
  private var sinks: [any RecordingSink] = []
  private var flight: FlightSink?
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
    if options.usesFlightRecorder { warning("the flight recorder is off") { try prepareFlightRecorder(app.program) } }
    guard let path = options.recording else { return }
    _ = try Coder.pair(for: app.program)
    sinks.append(try FileSink(path: path))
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
      // An app must run without it, if need be.
      if !isInVirtualTime { warning("there is no socket for 'sprocket status'") { try serve(loop, board, simulated) } }
      for sink in sinks { try startRecorder(loop, board).writer.add(sink) }
      let status = try body()
      end(.exit(status: Int(status)), at: loop.now)
      if status == 0 { flight?.discard() } else { saveFlightRecording() }
      return status
    } catch {
      try? loop.stop()
      end(.fault("\(error)"), at: loop.now)
      saveFlightRecording()
      throw error
    }
  }

  static func checkFlightRecorder(for program: Program, log: Log) {
    do { _ = try Coder.pair(for: program) } catch { log.warning("the flight recorder will be off: \(error)") }
  }

  /// After a crash, a service's `--safe-state` does this. Otherwise the next start does.
  static func saveFlightRecording(leftIn folder: String, log: Log) {
    do {
      let now = LinuxClock().unixNanoseconds / 1_000_000_000
      guard let path = try CrashArchive.save(from: folder, to: ServiceFolders.state, unixSeconds: now) else { return }
      log.warning("the flight recording is saved as \(path); '\(ThisProcess.name) --replay' replays it")
    } catch {
      log.error("\(error)")
    }
  }

  private func saveFlightRecording() {
    if flight != nil, let folder { Self.saveFlightRecording(leftIn: folder.path, log: log) }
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
    Self.saveFlightRecording(leftIn: folder.path, log: log)
    let sink = FlightSink(in: folder.path)
    flight = sink
    sinks.append(sink)
  }

  /// The recorder, which is started when it is first needed.
  func startRecorder(_ loop: Loop, _ board: Board) throws -> Recorder {
    if let recorder { return recorder }
    var header = header
    header.unixMilliseconds = board.host.clock.unixNanoseconds / 1_000_000
    let recorder = try Recorder(
      of: loop, probes: board.probes, world: world.map { world in { world.value.numbers } }, header: header,
      missesNothing: isInVirtualTime, log: log)
    self.recorder = recorder
    world?.observeSteps { [weak recorder] in recorder?.worldDidStep(at: $0) }
    let (writer, isInVirtualTime) = (recorder.writer, isInVirtualTime)
    try atCrash { writer.end(.signal(Int($0)), at: isInVirtualTime ? .zero : .monotonic, within: .milliseconds(500)) }
    return recorder
  }

  private func end(_ ending: Entry.Ending, at time: Instant) {
    guard let writer = recorder?.writer else { return }
    if isInVirtualTime { return writer.end(ending, at: time) }
    if !writer.finish(ending, at: time) {
      log.error("the end of the recording is missing: it could not be written in time")
    }
  }

  private func warning(_ consequence: String, _ body: () throws -> Void) {
    do { try body() } catch { log.warning("\(consequence): \(error)") }
  }
}
