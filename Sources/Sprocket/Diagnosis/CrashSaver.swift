import SprocketKinds
import SprocketRecording
import SprocketSimulation

/// Saves the flight recording of a run that has ended badly, and says in the log what became of it.
///
/// A recording's frames are worked out by the app's reducer, which may trap or hang. So a second process does that,
/// and if it fails, this one saves the recording without them.
struct CrashSaver {
  private static let secondsToRecompute: Int = 10

  let eventType: ErasedType
  let log: Log

  func save(from runFolder: String) {
    let archive = CrashArchive(in: ServiceFolders.state, eventType: eventType) { flight, path in
      ThisProgram.run([Options.transcribeFlag, flight.runFolder, path], withinSeconds: Self.secondsToRecompute)
    }
    do {
      let now = LinuxClock().unixNanoseconds / 1_000_000_000
      guard let path = try archive.save(FlightFolder(in: runFolder), unixSeconds: now) else { return }
      log.warning("the flight recording is saved as \(path); '\(ThisProcess.name) --replay' replays it")
      for omission in (try? RecordingReader(path: path))?.header.omissions ?? [] { log.warning("\(path): \(omission)") }
    } catch {
      log.error("\(error)")
    }
  }

  /// Saves what earlier runs outside a service have left: in this run's folder, and in those of other instances.
  func saveEarlierRuns(beside own: RunFolder) {
    save(from: own.path)
    RunFolder.forEachAbandoned { path in
      // Another app's name may look like this one's with a process id after it.
      guard FlightFolder(in: path).app == ThisProcess.name else { return }
      save(from: path)
      Paths.remove("\(path)/\(InspectionServer.socketName)")
      Paths.remove(path)
    }
  }

  /// What the second process does.
  static func transcribe<A: App>(_ runFolder: String, to path: String, makeProgram: (A) -> Program) throws {
    let recording = try FlightRecording(in: FlightFolder(in: runFolder), eventType: ErasedType(A.Event.self))
    guard recording.isOfThisProgram else { throw Fault(.other, "another build of the app made this flight recording") }
    var app = A()
    app.settings = try RecordedSettings.decode(recording.header.settings, over: app.settings, from: runFolder)
    let file = try FileSink(path: path)
    try recording.write(recomputing: Recomputation(makeProgram(app), poller: SimulatedPoller())) { try file.append($0) }
  }
}
