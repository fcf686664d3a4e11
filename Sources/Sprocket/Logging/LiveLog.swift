import SprocketLinux

/// Standard error, for a run on hardware. Another thread writes it, because a stalled reader or disk would otherwise
/// stop every timer and guard with the outputs as they are. Lines that find no room are dropped, and counted.
final class LiveLog: Sendable {
  private struct State {
    var repeats: RepeatLimit = RepeatLimit()
    var waitingBytes: Int = 0
    /// Lines that were dropped: those that have not been told of yet, and all.
    var untold: Int = 0
    var dropped: Int = 0
  }

  /// Short enough for a pipe to take a line whole.
  private static let byteLimit: Int = 3900
  private static let capacity: Int = 256 << 10

  private let state: Locked<State> = Locked(State())
  private let worker: Worker = Worker()
  private let isJournal: Bool = StandardStream.error.isJournal

  var droppedCount: Int { state.withLock { $0.dropped } }

  func log(threshold: Log.Level) -> Log {
    Log(threshold: threshold) { [self] level, message in
      let text = String(decoding: message.utf8.prefix(Self.byteLimit), as: UTF8.self)
      let line = RepeatLimit.Line(level, message.utf8.count > Self.byteLimit ? text + "…" : text)
      state.withLock { state in
        for line in state.repeats.admit(line, at: .monotonic) { add(line, &state) }
      }
    }
  }

  /// Says what was held back or dropped and has not been told of yet, and waits while the reader is taking it.
  func finish() {
    state.withLock { state in
      for line in state.repeats.takeSummaries() { add(line, &state) }
      tellOfDropped(&state)
    }
    // A slow reader gets up to ten seconds, and one that takes nothing gets one.
    for _ in 0..<10 {
      let before = state.withLock { $0.waitingBytes }
      if worker.finish(withinSeconds: 1) || state.withLock({ $0.waitingBytes }) >= before { return }
    }
  }

  private func add(_ line: RepeatLimit.Line, _ state: inout State) {
    // After a drop, wait until the queue is half empty. Otherwise single lines would alternate with notices of drops.
    let room = state.untold == 0 ? Self.capacity : Self.capacity / 2
    guard state.waitingBytes < room, (try? worker.start()) != nil else {
      (state.untold, state.dropped) = (state.untold + 1, state.dropped + 1)
      return
    }
    tellOfDropped(&state)
    queue(line, &state)
  }

  private func tellOfDropped(_ state: inout State) {
    guard state.untold > 0 else { return }
    queue(
      RepeatLimit.Line(.warning, "\(state.untold) log lines were dropped, because nothing was reading them"), &state)
    state.untold = 0
  }

  private func queue(_ line: RepeatLimit.Line, _ locked: inout State) {
    let text = "\(isJournal ? line.level.journalMark : "\(line.level): ")\(line.text)\n"
    locked.waitingBytes += text.utf8.count
    noteUnwrittenLogs(1)
    worker.perform { [state] in
      let isWritten = StandardStream.error.write(text)
      noteUnwrittenLogs(-1)
      state.withLock {
        ($0.waitingBytes, $0.dropped) = ($0.waitingBytes - text.utf8.count, $0.dropped + (isWritten ? 0 : 1))
      }
    }
  }
}
