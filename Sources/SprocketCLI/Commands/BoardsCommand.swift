import Sprocket
import SprocketBoards

extension Command {
  static let boards: Command = Command(name: "boards", summary: "list the boards that are built in", flags: [.json]) {
    arguments in
    struct Row: Encodable {
      let name: String
      let title: String
      let isThisMachine: Bool
      let compatible: [String]
      let headers: [String]
      let sources: [String]
      let unverified: [String]
    }
    let machine = Machine.this(isLive: false)
    let rows = Boards.all.map {
      Row(
        name: $0.name, title: $0.title, isThisMachine: machine.matches($0), compatible: $0.compatible,
        headers: $0.headers,
        sources: $0.sources, unverified: $0.unverified)
    }
    if arguments.wantsJSON {
      try say(json: rows)
      return 0
    }
    let width = (rows.map(\.name.count).max() ?? 0) + 2
    for row in rows {
      say(
        row.name.padded(to: width).coloured(.bold) + row.title
          + (row.isThisMachine ? "  (this machine)" : "").coloured(.green))
    }
    return 0
  }
}
