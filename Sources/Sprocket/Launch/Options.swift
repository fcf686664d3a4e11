import SprocketBoards

/// The command line that every app has.
package struct Options: Equatable, Sendable {
  package enum Mode: Equatable, Sendable {
    case run, simulate, check, safeState, help, version
    case describe(examines: Bool)
    case script(String)
    case replay(String)
    case transcribe(runFolder: String, to: String)
  }

  package private(set) var mode: Mode = .run
  package private(set) var board: String?
  package private(set) var logLevel: Log.Level = .info
  package private(set) var examines: Bool = false
  package private(set) var isRealTime: Bool = false
  package private(set) var recording: String?
  package private(set) var usesFlightRecorder: Bool = false
  package private(set) var allowsControl: Bool = false
  package private(set) var usesWorld: Bool = true
  /// The devices that a simulation keeps real.
  package private(set) var realDevices: [String] = []

  /// How an app starts itself to save a crash. It is not for users, so the help leaves it out.
  static let transcribeFlag: String = "--transcribe"

  private static let flags: [Flag] = [
    Flag("--board", value: "FILE", help: "run on real hardware, wired as FILE says (or set SPROCKET_BOARD)"),
    Flag("--simulate", help: "run on simulated hardware, with a live panel; --board is optional"),
    Flag("--script", value: "FILE", help: "with --simulate: play timed inputs, print what the outputs did, exit"),
    Flag("--no-world", help: "with --simulate: leave the app's world out, so that only you move its inputs"),
    Flag("--real", value: "NAME", help: "with --simulate: keep this device real, such as a broker; or NAME,NAME"),
    Flag("--check", help: "check the wiring file against the app, touching no hardware"),
    Flag("--describe", help: "print the app's devices and controls as JSON, touching no hardware"),
    Flag("--examine", help: "with --check or --describe: add what 'sprocket doctor' finds on this machine"),
    Flag("--safe-state", help: "put every device in its safe state and exit"),
    Flag("--record", value: "FILE", help: "record the run in a new file"),
    Flag("--replay", value: "FILE", help: "fold a recording through the reducer, and report the first difference"),
    Flag("--flight-recorder", help: "on hardware: keep the latest events in memory, and save them after a crash"),
    Flag("--allow-control", help: "on hardware: let 'sprocket monitor' send events and change the frame"),
    Flag("--realtime", help: "on hardware: run the loop at real-time priority, with memory locked"),
    Flag("--log-level", value: "LEVEL", help: "debug, info (the default), warning or error"),
    Flag("--help", help: "print this"),
    Flag("--version", help: "print the version"),
  ]

  package static func help(for program: String) -> String {
    """
    usage: \(program) --board FILE [--check | --describe | --safe-state]
           \(program) --simulate [--board FILE] [--script FILE]
           \(program) --replay FILE

    \(Flag.table(flags))
    Exit status: 0 after a clean stop, 64 for a wrong flag, 78 for a bad wiring file,
    69 for a missing or busy pin, 1 otherwise. Logs go to standard error.

    """
  }

  /// A plain run on hardware.
  package init(logLevel: Log.Level) {
    self.logLevel = logLevel
  }

  /// - Parameter defaultBoard: The wiring file that the environment names.
  package init(_ arguments: [String], defaultBoard: String?) throws {
    if Arguments.askForHelp(arguments) {
      mode = .help
      return
    }
    if arguments.count == 3, arguments[0] == Self.transcribeFlag {
      mode = .transcribe(runFolder: arguments[1], to: arguments[2])
      return
    }
    let given = try Arguments(arguments, flags: Self.flags, operandLimit: 0)
    board = given["--board"] ?? defaultBoard
    isRealTime = given["--realtime"] != nil
    recording = given["--record"]
    usesFlightRecorder = given["--flight-recorder"] != nil
    allowsControl = given["--allow-control"] != nil
    usesWorld = given["--no-world"] == nil
    if let name = given["--log-level"] { logLevel = try Self.level(named: name) }

    let modes: KeyValuePairs<String, Mode> = [
      "--version": .version, "--simulate": .simulate, "--check": .check, "--safe-state": .safeState,
      "--replay": .replay(given["--replay"] ?? ""), "--describe": .describe(examines: given["--examine"] != nil),
    ]
    let chosen = modes.filter { given[$0.key] != nil }
    mode = chosen.first?.value ?? .run
    guard mode != .version else { return }
    guard chosen.count <= 1 else { throw Fault(.usage, "\(chosen[0].key) and \(chosen[1].key) do not go together") }
    if recording != nil, mode != .run, mode != .simulate {
      throw Fault(.usage, "--record and \(chosen[0].key) do not go together")
    }
    if mode != .run, mode != .check, let flag = ["--flight-recorder", "--realtime"].first(where: { given[$0] != nil }) {
      throw Fault(.usage, "\(flag) is for a run on hardware, and does not go with \(chosen[0].key)")
    }
    if !usesWorld, mode != .simulate { throw Fault(.usage, "--no-world goes with --simulate") }
    if let names = given["--real"] {
      guard mode == .simulate, board != nil else { throw Fault(.usage, "--real goes with --simulate and --board FILE") }
      guard given["--script"] == nil else {
        throw Fault(.usage, "a script plays in virtual time, which a real device cannot follow; leave out --real")
      }
      realDevices = names.split(separator: ",", omittingEmptySubsequences: false).map(\.trimmed)
    }
    if let script = given["--script"] {
      guard mode == .simulate else { throw Fault(.usage, "--script plays on simulated hardware; add --simulate") }
      mode = .script(script)
    }
    examines = given["--examine"] != nil
    if examines, mode != .check, given["--describe"] == nil {
      throw Fault(.usage, "--examine goes with --describe or --check")
    }
    if board == nil, mode == .check || mode == .safeState || given["--describe"] != nil {
      throw Fault(.usage, "\(chosen[0].key) needs a wiring file; add --board FILE")
    }
  }

  private static func level(named name: String) throws -> Log.Level {
    let wanted = name.folded == "warn" ? "warning" : name.folded
    guard let level = Log.Level.all.first(where: { $0.description == wanted }) else {
      let names = Log.Level.all.map(\.description).alternatives
      throw Fault(.usage, "\(name.printable.quoted) is not a log level; use \(names)")
    }
    return level
  }
}
