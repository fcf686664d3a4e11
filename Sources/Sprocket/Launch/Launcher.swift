import SprocketJSON
import SprocketKinds

/// The version of this library.
package let sprocketVersion: String = "0.1.0"

/// Takes an app from the command line to an exit status.
@usableFromInline struct Launcher<A: App>: Sendable {
  private let makeProgram: @Sendable (A) -> Program

  @usableFromInline init(makeProgram: @escaping @Sendable (A) -> Program) {
    self.makeProgram = makeProgram
  }

  @usableFromInline @MainActor func launch() async {
    let status: Int32 = await withUnsafeContinuation { continuation in
      do {
        try ThisProcess.guardAgainstCrashes()
        try startThread {
          do { continuation.resume(returning: try run()) } catch { continuation.resume(returning: report(error)) }
        }
      } catch {
        continuation.resume(returning: report(error))
      }
    }
    exitProcess(status)
  }

  private func run() throws -> Int32 {
    try ThisProcess.guardAgainstCrashes()
    let options = try Options(
      Array(CommandLine.arguments.dropFirst()), defaultBoard: ThisProcess.environment("SPROCKET_BOARD"))
    switch options.mode {
    case .help:
      StandardStream.output.write(Options.help(for: ThisProcess.name))
    case .version:
      let words = [ThisProcess.name, A.version, "(Sprocket \(sprocketVersion))\n"]
      StandardStream.output.write(words.filter { !$0.isEmpty }.joined(separator: " "))
    case .check:
      let app = try prepare(options)
      if options.usesFlightRecorder {
        Diagnosis.checkFlightRecorder(for: app.program, log: .standardError(threshold: options.logLevel))
      }
      if options.examines { try app.examineForUpgrade() }
      let sections = app.uses.map(\.claim.section)
      // Pins and ports are counted even if there are none, as scripts expect.
      let counts = (["pins", "ports"] + Set(sections).subtracting(["pins", "ports"]).sorted()).map { section in
        "\(section): \(sections.count { $0 == section })"
      }
      StandardStream.output.write("\(options.board?.printable ?? ""): ok (\(counts.joined(separator: ", ")))\n")
    case .describe(let examines):
      StandardStream.output.write("\(try AppDescription.json(of: prepare(options), examines: examines))\n")
    case .safeState:
      try LiveRun.driveSafeState(claims: makeProgram(A()).claims, eventType: ErasedType(A.Event.self)) {
        try prepare(options)
      }
    case .run:
      let app = try prepare(options)
      guard options.board != nil || app.program.claims.isEmpty else {
        throw Fault(.usage, "give a wiring file with --board FILE, or try the app without hardware with --simulate")
      }
      return try LiveRun.run(app, options)
    case .simulate:
      return try SimulatedRun.watch(prepare(options), options)
    case .script(let path):
      let app = try prepare(options)
      return try SimulatedRun.play(scriptAt: path, on: app, options) { makeProgram(app.app as! A) }
    case .replay(let path):
      try ReplayRun.run(path, logLevel: options.logLevel, makeProgram: makeProgram)
    case .transcribe(let runFolder, let path):
      try CrashSaver.transcribe(runFolder, to: path, makeProgram: makeProgram)
    }
    return 0
  }

  private func prepare(_ options: Options) throws -> PreparedApp {
    let source = try options.board.map { try SourceFile(reading: $0, faultKind: .configuration) }
    let isLive = [.run, .safeState].contains(options.mode) || options.examines
    let file = source.map { WiringFile($0, on: .this(isLive: isLive)) }
    let app = try PreparedApp(A(), wiring: file, makeProgram: makeProgram)
    if options.logLevel <= .warning { report(app.warnings.split(separator: "\n"), as: .warning) }
    return app
  }
}
