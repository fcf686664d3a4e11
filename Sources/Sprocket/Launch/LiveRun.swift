import SprocketKinds

/// Runs an app on the machine's own hardware.
package enum LiveRun {
  package static func run(_ app: PreparedApp, _ options: Options) throws -> Int32 {
    let poller = try EpollPoller()
    poller.takeOverSignals()
    let (liveLog, systemd, host) = (LiveLog(), Systemd(), DeviceHost())
    defer {
      systemd?.finish()
      liveLog.finish()
    }
    let log = liveLog.log(threshold: options.logLevel)
    let diagnosis = try Diagnosis(of: app, options, log: log)
    diagnosis.droppedLogLines = { liveLog.droppedCount }
    // If either of these fails, the app still runs: a machine with no controller is worse off.
    do { try SafePlan(of: app, on: host).save() } catch { log.warning("\(error)") }
    do { if options.isRealTime { try ThisProcess.becomeRealTime() } } catch { log.warning("\(error)") }

    host.service = systemd
    let board = Board(uses: app.uses, host: host)
    let loop = Loop(app.program, poller: poller, devices: board, isSimulated: false, log: log)
    try diagnosis.start(loop, board)
    if let systemd { try loop.startHelper(Supervision(by: systemd)) }
    return try diagnosis.attend(loop, board, while: loop.run)
  }

  /// The app's own code runs only if the saved plan cannot be read without it.
  static func driveSafeState(
    claims: @autoclosure () -> [Claim], eventType: ErasedType, orElseOf app: () throws -> PreparedApp
  ) throws {
    // Afterwards, because the disk may be slow.
    defer {
      if let folder = ServiceFolders.runtime {
        let log = LiveLog()
        CrashSaver(eventType: eventType, log: log.log(threshold: .info)).save(from: folder)
        log.finish()
      }
    }
    let host = DeviceHost()
    let saved = SafePlan.load(kinds: builtInKinds) ?? SafePlan.load(kinds: builtInKinds.adding(kindsOf: claims()))
    try (saved ?? SafePlan(of: app(), on: host)).carryOut(on: host)
  }
}
