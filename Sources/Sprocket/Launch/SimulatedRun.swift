import SprocketKinds
import SprocketPanel
import SprocketSimulation

extension RawTerminal: Terminal {}

/// Runs an app on simulated hardware.
enum SimulatedRun {
  /// Plays a script in virtual time.
  /// - Parameter remake: Makes the app's program afresh, for the start after a power cut.
  static func play(scriptAt path: String, on app: PreparedApp, _ options: Options, remake: @escaping () -> Program)
    throws -> Int32
  {
    let log = Log.standardError(threshold: options.logLevel)
    let poller = SimulatedPoller(virtualTimeWith: try EpollPoller())
    let simulation = Simulation(app.program, plan: app.plan, poller: poller, log: log)
    simulation.remakeProgram = remake
    addWorld(of: app, to: simulation, options)
    let script = try Script(
      text: SourceFile(reading: path, faultKind: .other).text, path: path, for: simulation.board,
      controls: simulation.loop.controls)
    if script.cutsPower, options.recording != nil {
      throw Fault(.usage, "a recording ends with its run, so --record does not go with a script that cuts the power")
    }
    printOutputs(of: simulation)
    let diagnosis = try Diagnosis(of: app, options, log: log)
    diagnosis.world = simulation.board.world
    try script.start(simulation)
    return try diagnosis.attend(simulation.loop, simulation.board.devices) {
      try script.finish(simulation)
      return simulation.loop.exitStatus ?? 0
    }
  }

  /// Runs in real time until stopped: in the panel, or with no terminal, printing what the outputs do.
  static func watch(_ app: PreparedApp, _ options: Options) throws -> Int32 {
    let host = try EpollPoller()
    host.takeOverSignals()
    let recent = RecentLog()
    let log = Log(threshold: options.logLevel) { level, message in
      recent.append(level.line(message))
      StandardStream.error.write(level.line(message) + "\n")
    }

    let diagnosis = try Diagnosis(of: app, options, log: log)
    let simulation = Simulation(app.program, plan: app.plan, poller: SimulatedPoller(pacedBy: host), log: log)
    addWorld(of: app, to: simulation, options)
    diagnosis.world = simulation.board.world
    if !options.realDevices.isEmpty { simulation.board.devices.keepReal(try app.uses(keptReal: options.realDevices)) }
    let run = PacedRun(simulation, host: host)
    simulation.board.clock.follow(LinuxClock())
    let panel = RawTerminal().map { Panel(title: ThisProcess.name, run: run, log: recent, terminal: $0) }
    if panel == nil {
      log.info("there is no terminal for the panel, so the outputs are printed; --script plays inputs")
      printOutputs(of: simulation)
    }
    try simulation.start()
    return try diagnosis.attend(simulation.loop, simulation.board.devices, simulated: simulation.board) {
      if let panel { try simulation.loop.startHelper(panel) }
      return try run.run()
    }
  }

  private static func addWorld(of app: PreparedApp, to simulation: Simulation, _ options: Options) {
    if options.usesWorld, let app = app.app as? any AppWithWorld { simulation.board.surround(with: app.world) }
  }

  private static func printOutputs(of simulation: Simulation) {
    let start = simulation.now
    let print: (Instant, String) -> Void = { [weak simulation] time, text in
      let isWritten: Bool = StandardStream.output.write("\(Instant.zero + (time - start)) \(text)\n")
      if !isWritten { simulation?.loop.requestStop(status: 0) }
    }
    simulation.board.observe { if $0.kind.isFromApp { print($0.time, "\($0.name.printable) \($0.kind)") } }
    // Measured numbers change at every reading, and would bury the rest. A recording has them.
    simulation.onControlChange = { [poller = simulation.board.poller] spec, value in
      if spec.kind != .reading || spec.content != .number { print(poller.now, "\(spec.name) = \(spec.show(value))") }
    }
  }
}
