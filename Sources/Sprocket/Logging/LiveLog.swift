import SprocketLinux

/// Standard error, for a run on hardware. It never waits, because a stalled reader would stop every timer and guard
/// with the outputs as they are. It drops lines instead, and says how many once it can.
final class LiveLog: Sendable {
  private struct State {
    var repeats: RepeatLimit = RepeatLimit()
    var dropped: Int = 0
  }

  /// Short enough for a pipe to take a line whole.
  private static let byteLimit: Int = 3900

  private let state: Locked<State> = Locked(State())
  private let isJournal: Bool = StandardStream.error.isJournal

  func log(threshold: Log.Level) -> Log {
    Log(threshold: threshold) { [self] level, message in
      let text = String(decoding: message.utf8.prefix(Self.byteLimit), as: UTF8.self)
      let line = RepeatLimit.Line(level, message.utf8.count > Self.byteLimit ? text + "…" : text)
      state.withLock { state in
        for line in state.repeats.admit(line, at: .monotonic) { write(line, dropped: &state.dropped) }
      }
    }
  }

  /// Says what was held back and has not been told of yet.
  func finish() {
    state.withLock { state in
      for line in state.repeats.takeSummaries() { write(line, dropped: &state.dropped) }
    }
  }

  private func write(_ line: RepeatLimit.Line, dropped: inout Int) {
    guard StandardStream.error.hasRoom else {
      dropped += 1
      return
    }
    let notice = RepeatLimit.Line(.warning, "\(dropped) log lines were dropped, because nothing was reading them")
    let lines = dropped == 0 ? [line] : [notice, line]
    StandardStream.error.write(
      lines.map { "\(isJournal ? $0.level.journalMark : "\($0.level): ")\($0.text)\n" }.joined())
    dropped = 0
  }
}
