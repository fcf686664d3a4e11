import SprocketBoards
import SprocketRecording
import SprocketSimulation

/// A recording for a test. A string literal is a path, which `swift test` resolves from the package's folder.
public struct RecordingSource: ExpressibleByStringInterpolation, Sendable {
  fileprivate let open: @Sendable () throws -> RecordingReader

  private init(open: @escaping @Sendable () throws -> RecordingReader) {
    self.open = open
  }

  public init(stringLiteral path: String) {
    self = .file(path)
  }

  /// The file at a path.
  public static func file(_ path: String) -> RecordingSource {
    RecordingSource { try RecordingReader(path: path) }
  }

  /// The lines of a recording, written in the test.
  public static func text(_ text: String) -> RecordingSource {
    RecordingSource {
      var rest: [UInt8]? = Array(text.utf8) + [0x0A]
      return try RecordingReader(name: "<recording>") { rest.take() ?? [] }
    }
  }
}

extension TestBench {
  /// Folds a recording through the app's reducer, with the settings that it was made with.
  ///
  /// The test fails at the first frame that differs, and if the recording cannot be read, has no event to check, or ends
  /// in a crash and lacks the last event before it.
  /// - Returns: The last frame, if the replay got that far.
  @discardableResult public static func replay<A: App<Frame, Event>>(
    _ app: A, _ recording: RecordingSource, file: StaticString = #filePath, line: UInt = #line
  ) -> Frame? {
    do {
      let reader = try recording.open()
      var app = app
      app.settings = try RecordedSettings.decode(reader.header.settings, over: app.settings, from: reader.name)
      let program = Program(app)
      var replay = try Replay(
        reader, through: program, poller: SimulatedPoller(), log: Log(threshold: .error) { _, _ in })
      let tally = try replay.run()
      guard tally.isConclusive, !tally.lacksCrash else { throw Fault(.other, "\(reader.name): \(tally)") }
      return program.currentFrame as? Frame
    } catch {
      reportFailure("\(error)", file: file, line: line)
      return nil
    }
  }
}
