import Sprocket
import SprocketKinds

extension Command {
  static let pinout: Command = Command(
    name: "pinout", operands: ["[BOARD]"], summary: "draw a board's header, with your names on it",
    details:
      "BOARD is a name from 'sprocket boards', or a description's path. By default it is the wiring file's, or this machine.",
    flags: [
      Flag("--wiring", value: "FILE", help: "show this wiring file's pins and ports"),
      Flag("--svg", help: "print a picture, for a file: --svg >pinout.svg"), .json,
    ], choices: Boards.names
  ) { arguments in
    guard !arguments.wantsJSON || arguments["--svg"] == nil else {
      throw Fault(.usage, "--svg and --json do not go together")
    }
    let named = try arguments.operands.first.map(board)
    let machine = named.map { Machine(compatible: $0.compatible, isLive: false) } ?? .this(isLive: false)
    let file = try arguments["--wiring"].map {
      try WiringFile(reading: $0, on: machine, skipsOtherKinds: true).checked()
    }
    if let named, let other = file?.board, other.name != named.name {
      throw Fault(
        .usage, "that wiring file is for \(other.titleWithArticle), not \(named.titleWithArticle); leave BOARD out")
    }
    guard let board = named ?? file?.board ?? machine.board else {
      throw Fault(.usage, "this machine is \(machine.summary), so name one: \(Boards.names.alternatives)")
    }
    let pinout = Pinout(board, plan: file?.plan ?? HardwarePlan(), isGuess: file?.isBoardAStandIn == true)
    if arguments.wantsJSON { try say(json: pinout) } else { say(arguments["--svg"] == nil ? pinout.text : pinout.svg) }
    return 0
  }

  private static func board(_ name: String) throws -> BoardDescription {
    if Boards.isPath(name) { return try Boards.read(path: name) }
    if let board = Boards.named(name) { return board }
    throw Fault(.usage, "there is no board \(name.printable.quoted); \(Boards.advice(forUnknown: name))")
  }
}
