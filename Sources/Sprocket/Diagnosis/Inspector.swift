import SprocketJSON
import SprocketKinds
import SprocketRecording
import SprocketSimulation

/// The loop's side of the socket. It does what other threads post, all of which is quick: they do the encoding.
final class Inspector: Driver {
  /// The way to an inspector from other threads.
  final class Mailbox: Sendable {
    fileprivate struct Job {
      let run: @Sendable (Inspector) throws -> Void
    }

    private static let patience: Duration = .seconds(2)

    fileprivate let state: Locked<(jobs: [Int: Job], waker: Waker?, nextID: Int)> = Locked(([:], nil, 0))

    /// Runs `body` on the loop and waits for it. What it throws is fatal to the app, as from any driver.
    func ask<Answer: Sendable>(_ body: @escaping @Sendable (Inspector) throws -> Answer) throws -> Answer {
      let (answer, done) = (Locked<Answer?>(nil), Semaphore())
      let job = Job { inspector in
        let value = try body(inspector)
        answer.withLock { $0 = value }
        done.signal()
      }
      let (id, waker) = state.withLock { state in
        state.nextID += 1
        state.jobs[state.nextID] = job
        return (state.nextID, state.waker)
      }
      waker?.wake()
      done.wait(for: Self.patience)
      // A command that was reported as failed must not be carried out later.
      state.withLock { $0.jobs[id] = nil }
      guard let answer = answer.withLock({ $0 }) else {
        throw Fault(.other, "the app's loop has not answered for \(Self.patience.written); its reducer may have hung")
      }
      return answer
    }
  }

  let mailbox: Mailbox = Mailbox()
  unowned let loop: Loop
  private let board: Board
  private let simulated: SimulatedBoard?
  private let header: Header
  private let allowsControl: Bool
  private let startedAt: Instant
  private unowned let diagnosis: Diagnosis
  private var context: DriverContext?

  init(
    of loop: Loop, _ board: Board, simulated: SimulatedBoard?, header: Header, allowsControl: Bool, diagnosis: Diagnosis
  ) {
    self.loop = loop
    self.board = board
    self.simulated = simulated
    self.header = header
    self.allowsControl = allowsControl || simulated != nil
    self.diagnosis = diagnosis
    startedAt = loop.now
  }

  func start(_ context: DriverContext) {
    self.context = context
    let waker = context.waker
    mailbox.state.withLock { $0.waker = waker }
  }

  func wake(notice: Notice, _ context: DriverContext) throws {
    for _ in 0..<mailbox.state.withLock({ $0.jobs.count }) {
      try mailbox.state.withLock { $0.jobs.popFirst() }?.value.run(self)
    }
  }

  func stop(_ context: DriverContext) {
    self.context = nil
  }

  // MARK: Looking

  var status: Status {
    Status(
      header: header, allowsControl: allowsControl, now: loop.now, uptime: loop.now - startedAt,
      frame: loop.program.currentFrame, devices: board.probes.map { ($0.claim, $0.tally) },
      controls: loop.controls.reports, statistics: loop.statistics,
      unrecordedEvents: diagnosis.recorder?.missedCount ?? 0,
      droppedLogLines: diagnosis.droppedLogLines())
  }

  var writer: Result<RecordingWriter, any Error> { Result { try diagnosis.startRecorder(loop, board).writer } }

  // MARK: Controlling

  /// The coders for what a monitor sends, if it may send anything.
  var control: Result<(frame: Coder, event: Coder), any Error> {
    Result {
      guard allowsControl else {
        throw Fault(.other, "this app is on real hardware, and was started without --allow-control")
      }
      return try Coder.pair(for: loop.program)
    }
  }

  /// Sets a simulated input, or with no level, presses it.
  func set(input name: String, to isOn: Bool?) -> Result<Void, any Error> {
    Result {
      guard let simulated, let context else { throw Fault(.other, "only a simulated input can be pressed") }
      let input = try simulated.input(name)
      let id = simulated.pins.firstIndex { $0.name == input.name } ?? 0
      simulated.set(input, to: isOn ?? true)
      if isOn == nil {
        context.setDeadline(context.now + input.pressDuration, id: id)
      } else {
        context.cancelDeadline(id: id)
      }
    }
  }

  /// Deadline n ends a press of pin n.
  func wake(deadline id: Int, _ context: DriverContext) {
    if let simulated { simulated.endPress(of: simulated.pins[id]) }
  }

  func feed(port name: String, _ bytes: [UInt8]) -> Result<Void, any Error> {
    Result {
      guard let simulated else { throw Fault(.other, "only a simulated port can be fed") }
      simulated.send(bytes, to: try simulated.port(name))
    }
  }
}
