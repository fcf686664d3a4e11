import SprocketBoards
import SprocketLinux

/// Runs an app on the machine's own hardware.
package enum LiveRun {
  package static func run(_ app: PreparedApp, logLevel: Log.Level) throws -> Int32 {
    let poller = try EpollPoller()
    poller.takeOverSignals()
    let board = Board(plan: app.plan, claims: app.program.claims, hardware: .linux(consumer: ThisProcess.name))
    let loop = Loop(
      app.program, poller: poller, devices: board, isSimulated: false,
      log: .standardErrorWithoutWaiting(threshold: logLevel))
    try loop.start()
    return try loop.run()
  }

  static func driveSafeState(of app: PreparedApp) throws {
    let outputs = app.program.claims.filter { $0.kind == .output }.compactMap { app.plan.pin(named: $0.name) }
    try SafeState.drive(outputs, on: .linux(consumer: ThisProcess.name))
  }
}
