import SprocketBoards

/// The command line that every app has.
package struct Options: Equatable, Sendable {
  package enum Mode: Equatable, Sendable {
    case run, simulate, check, safeState, help, version
    case script(String)
  }

  package private(set) var mode: Mode = .run
  package private(set) var board: String?
  package private(set) var logLevel: Log.Level = .info

  private static let flags: [(name: String, value: String?, help: String)] = [
    ("--board", "FILE", "run on real hardware, wired as FILE says (or set SPROCKET_BOARD)"),
    ("--simulate", nil, "run on simulated hardware, with a live panel; --board is optional"),
    ("--script", "FILE", "with --simulate: play timed inputs, print what the outputs did, exit"),
    ("--check", nil, "check the wiring file against the app, touching no hardware"),
    ("--safe-state", nil, "drive every output to its safe level and exit"),
    ("--log-level", "LEVEL", "debug, info (the default), warning or error"),
    ("--help", nil, "print this"),
    ("--version", nil, "print the version"),
  ]

  package static func help(for program: String) -> String {
    let rows = flags.map { "  \("\($0.name) \($0.value ?? "")".padded(to: 19))\($0.help)\n" }
    return """
      usage: \(program) --board FILE [--check | --safe-state]
             \(program) --simulate [--board FILE] [--script FILE]

      \(rows.joined())
      Exit status: 0 after a clean stop, 64 for a wrong flag, 78 for a bad wiring file,
      69 for a missing or busy pin, 1 otherwise. Logs go to standard error.

      """
  }

  /// - Parameter defaultBoard: The wiring file that the environment names.
  package init(_ arguments: [String], defaultBoard: String?) throws {
    if arguments.contains("--help") || arguments.contains("-h") {
      mode = .help
      return
    }
    let given = try Self.split(arguments)
    board = given["--board"] ?? defaultBoard
    if let name = given["--log-level"] { logLevel = try Self.level(named: name) }

    let modes: KeyValuePairs<String, Mode> = [
      "--version": .version, "--simulate": .simulate, "--check": .check, "--safe-state": .safeState,
    ]
    let chosen = modes.filter { given[$0.key] != nil }
    mode = chosen.first?.value ?? .run
    guard mode != .version else { return }
    guard chosen.count <= 1 else { throw Fault(.usage, "\(chosen[0].key) and \(chosen[1].key) do not go together") }
    if let script = given["--script"] {
      guard mode == .simulate else { throw Fault(.usage, "--script plays on simulated hardware; add --simulate") }
      mode = .script(script)
    }
    if board == nil, mode == .check || mode == .safeState {
      throw Fault(.usage, "\(chosen[0].key) needs a wiring file; add --board FILE")
    }
  }

  /// Each flag that was given, with its value or an empty one.
  private static func split(_ arguments: [String]) throws -> [String: String] {
    var (rest, given): (ArraySlice<String>, [String: String]) = (arguments[...], [:])
    while let argument = rest.popFirst() {
      let parts = argument.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
      guard let flag = flags.first(where: { $0.name == parts[0] }) else {
        let guess = parts[0].nearest(in: flags.map(\.name)).map { "; did you mean \($0)?" } ?? ""
        throw Fault(.usage, "unknown argument \(argument.printable.quoted)\(guess)")
      }
      var value = parts.dropFirst().first
      if let placeholder = flag.value {
        if value == nil, rest.first?.hasPrefix("--") == false { value = rest.popFirst() }
        guard value?.isEmpty == false else { throw Fault(.usage, "\(flag.name) needs a \(placeholder)") }
      } else if value != nil {
        throw Fault(.usage, "\(flag.name) takes no value")
      }
      guard given.updateValue(value ?? "", forKey: flag.name) == nil else {
        throw Fault(.usage, "\(flag.name) is given twice")
      }
    }
    return given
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
