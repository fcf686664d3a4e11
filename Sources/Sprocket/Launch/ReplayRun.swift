import SprocketKinds
import SprocketRecording
import SprocketSimulation

/// `--replay`.
enum ReplayRun {
  static func run<A: App>(_ path: String, logLevel: Log.Level, makeProgram: (A) -> Program) throws {
    let reader = try RecordingReader(path: path)
    var app = A()
    app.settings = try RecordedSettings.decode(reader.header.settings, over: app.settings, from: reader.name)
    var replay = try Replay(
      reader, through: makeProgram(app), poller: SimulatedPoller(), log: .standardError(threshold: logLevel))

    let witness = try Witness(of: reader)
    var progress = Progress()
    defer { progress.clear() }
    let tally = try replay.run { step, reader in
      witness.current.withLock { $0 = step.map { ($0, reader.lineNumber) } }
      if let step { progress.show(step.number, reader) }
    }
    progress.clear()
    guard tally.isConclusive else { throw Fault(.other, "\(reader.name): \(tally)") }
    StandardStream.output.write("\(reader.name): \(tally)\n")
  }
}

/// Names the event at which the app crashes or hangs, when the replay itself no longer can.
private struct Witness: Sendable {
  let current: Locked<(step: Entry.Step, line: Int)?> = Locked(nil)
  private let name: String
  private let start: Instant

  init(of reader: RecordingReader) throws {
    (name, start) = (reader.name, reader.header.time)
    try atCrash { [self] in report("\(Entry.Ending.signal(Int($0)))") }
    try startThread { [self] in awaitHang() }
  }

  private func awaitHang() {
    var last: Int?
    while true {
      Semaphore().wait(for: .seconds(1))
      let line = current.withLock { $0?.line }
      if line != nil, line == last { return report("the app seems to hang") }
      last = line
    }
  }

  private func report(_ news: String) {
    guard let (step, line) = current.withLock({ $0 }) else {
      StandardStream.error.write("\(name): in the replay, \(news), outside any event\n")
      return
    }
    StandardStream.error.write("\(name):\(line): in the replay, \(news), at \(step.title(since: start))\n")
  }
}

/// A line on standard error once a replay has taken a while: rewritten on a terminal, and elsewhere now and then.
private struct Progress {
  private let isTerminal: Bool = StandardStream.error.isTerminal
  private var nextAt: Instant = .monotonic + .seconds(1)
  private var isShown: Bool = false

  mutating func show(_ number: Int, _ reader: RecordingReader) {
    guard .monotonic >= nextAt else { return }
    nextAt = .monotonic + (isTerminal ? .milliseconds(200) : .seconds(5))
    let share = reader.size > 0 ? " (\(min(100 * reader.offset / reader.size, 100))%)" : ""
    StandardStream.error.write("replaying event \(number)\(share)" + (isTerminal ? "\r" : "\n"))
    isShown = isTerminal
  }

  mutating func clear() {
    if isShown { StandardStream.error.write("\u{1B}[K") }
    isShown = false
  }
}
