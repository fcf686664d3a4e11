import Sprocket
import SprocketBoards
import SprocketLinux

/// One thing that the tool does. Its help and its shell completions are made from this.
struct Command: Sendable {
  let name: String
  /// What follows the name, such as `[BOARD]`.
  var operands: [String] = []
  let summary: String
  var details: String = ""
  var flags: [Flag] = []
  /// Words to complete its first operand with.
  var choices: [String] = []
  /// Returns the exit status.
  let run: @Sendable (Arguments) throws -> Int32

  var help: String {
    let usage = (["sprocket", name] + operands + flags.map { "[\($0.name)\($0.value.map { " \($0)" } ?? "")]" })
    let sentence = summary.prefix(1).uppercased() + summary.dropFirst() + "."
    let sections = ["usage: " + usage.joined(separator: " "), sentence, details, String(Flag.table(flags).dropLast())]
    return sections.filter { !$0.isEmpty }.joined(separator: "\n\n")
  }
}

/// The `sprocket` tool.
@main enum Tool {
  static let commands: [Command] = [
    .boards, .pinout, .check, .bootConfig, .ports, .pins, .tryWiring, .scan, .read, .modbus, .doctor, .selfTest, .new,
    .package, .deploy, .unit, .status, .monitor, .get, .set, .export, .completions,
  ]

  static func main() {
    do {
      exitProcess(try run(Array(CommandLine.arguments.dropFirst())))
    } catch {
      ThisProcess.exit(report(error))
    }
  }

  private static func run(_ words: [String]) throws -> Int32 {
    switch words.first {
    case nil, "--help", "-h": say(help)
    case "help" where words.count == 1: say(help)
    case "help": say(try command(named: words[1]).help)
    case "--version": say("sprocket \(sprocketVersion)")
    case let name? where Arguments.askForHelp(words): say(try command(named: name).help)
    case let name?:
      let command = try command(named: name)
      let arguments = try Arguments(
        Array(words.dropFirst()), flags: command.flags, operandLimit: command.operands.count)
      if let missing = command.operands.dropFirst(arguments.operands.count).first, !missing.hasPrefix("[") {
        throw Fault(.usage, "'\(name)' needs \(missing)")
      }
      return try command.run(arguments)
    }
    return 0
  }

  private static func command(named name: String) throws -> Command {
    if let command = commands.first(where: { $0.name == name }) { return command }
    let guess = name.nearest(in: commands.map(\.name)).map { "; did you mean '\($0)'?" } ?? ""
    throw Fault(.usage, "there is no command \(name.printable.quoted)\(guess)")
  }

  private static var help: String {
    """
    usage: sprocket COMMAND [ARGUMENTS]

    \(Flag.table(commands.map { Flag($0.name, help: $0.summary) }))
    'sprocket COMMAND --help' says more. 'sprocket --version' prints the version.
    """
  }
}
