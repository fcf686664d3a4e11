import SprocketJSON
import SprocketKinds
import SprocketLinux
import SprocketRecording
import SprocketSimulation
import SprocketTesting

final class MemorySink: RecordingSink, @unchecked Sendable {
  private let state = Locked<[UInt8]?>(nil)
  /// While this is set, the writer is stuck in the sink, as on a disk that has stalled.
  let stall = Locked<Semaphore?>(nil)

  var wantsOpening: Bool { state.withLock { $0 == nil } }
  var text: String { String(decoding: state.withLock { $0 ?? [] }, as: UTF8.self) }

  func open(with lines: [UInt8]) { state.withLock { $0 = lines } }

  func append(_ lines: [UInt8]) -> Bool {
    stall.withLock { $0 }?.wait()
    state.withLock { $0? += lines }
    return true
  }
}

/// Records an app in virtual time, and returns the lines.
func record(
  _ app: some App, board: String? = nil, world: (any World)? = nil, missesNothing: Bool = true,
  _ act: (Simulation, MemorySink) throws -> Void
) throws -> String {
  let wiring = board.map { WiringFile(SourceFile(path: "board", text: $0)) }
  let prepared = try PreparedApp(app, wiring: wiring) { Program($0) }
  let log = Log(threshold: .error) { _, _ in }
  let simulation = Simulation(prepared.program, plan: prepared.plan, poller: SimulatedPoller(), log: log)
  if let world { simulation.board.surround(with: world) }
  try simulation.start()
  let header = Header(app: "test", appVersion: nil, swiftType: "T.T", isSimulated: true, settings: prepared.settings)
  let recorder = try Recorder(
    of: simulation.loop, probes: simulation.board.devices.probes,
    world: simulation.board.world.map { world in { world.value.numbers } }, header: header,
    missesNothing: missesNothing, log: log
  )
  simulation.board.world?.observeSteps(recorder.worldDidStep)
  let sink = MemorySink()
  recorder.writer.add(sink)
  try act(simulation, sink)
  try simulation.loop.stop()
  recorder.writer.end(.exit(status: 0), at: simulation.now)
  return sink.text
}

func record(_ app: some App, board: String? = nil, script: String) throws -> String {
  try record(app, board: board) { simulation, _ in
    try Script(text: script, path: "script", for: simulation.board).play(onRunning: simulation)
  }
}

func reader(of text: String) throws -> RecordingReader {
  var rest: [UInt8]? = bytes(text)
  return try RecordingReader(name: "r") { rest.take() ?? [] }
}

/// The report of a replay, or its fault.
func replay(_ text: String, through app: some App) -> String {
  do {
    let log = Log(threshold: .error) { _, _ in }
    var replay = try Replay(reader(of: text), through: Program(app), poller: SimulatedPoller(), log: log)
    return try replay.run().description
  } catch {
    return "\(error)"
  }
}

func lines(_ type: String, in text: String) throws -> [JSON] {
  try text.split(separator: "\n").map { try JSON(parsing: Array($0.utf8)) }.filter { $0["type"]?.string == type }
}
