import SprocketBoards
import SprocketLinux

/// Runs an app on the machine's own hardware.
package enum LiveRun {
  package static func run(_ app: PreparedApp, _ options: Options) throws -> Int32 {
    let poller = try EpollPoller()
    poller.takeOverSignals()
    let liveLog = LiveLog()
    defer { liveLog.finish() }
    let log = liveLog.log(threshold: options.logLevel)

    let diagnosis = try Diagnosis(of: app, options, log: log)

    // Neither is worth leaving a pump without its controller for.
    do { try SavedLevels.save(app.outputs) } catch { log.warning("\(error)") }
    do { if options.isRealTime { try ThisProcess.becomeRealTime() } } catch { log.warning("\(error)") }

    var hardware = Hardware.linux(consumer: ThisProcess.name)
    hardware.service = Systemd()
    let board = Board(plan: app.plan, claims: app.program.claims, hardware: hardware)
    let loop = Loop(app.program, poller: poller, devices: board, isSimulated: false, log: log)
    try loop.start()
    if let service = hardware.service { try loop.startHelper(Supervision(by: service)) }
    return try diagnosis.attend(loop, board, while: loop.run)
  }

  static func driveSafeState(orElseOf app: () throws -> PreparedApp) throws {
    // Afterwards, because the disk may be slow.
    defer {
      if let folder = ServiceFolders.runtime {
        Diagnosis.saveFlightRecording(leftIn: folder, log: LiveLog().log(threshold: .info))
      }
    }
    try SafeState.drive(SavedLevels.load() ?? app().outputs, on: .linux(consumer: ThisProcess.name))
  }
}

extension PreparedApp {
  fileprivate var outputs: [PinSpec] {
    program.claims.filter { $0.kind == .output }.compactMap { plan.pin(named: $0.name) }
  }
}
