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
      let hasRun: String
      let installsOn: String
    }
    let machine = Machine.this(isLive: false)
    let rows = Boards.all.map {
      Row(
        name: $0.name, title: $0.title, isThisMachine: machine.matches($0), compatible: $0.compatible,
        headers: $0.headers,
        sources: $0.sources, unverified: $0.unverified, hasRun: $0.hasRun ?? "described only",
        installsOn: $0.systems ?? "not known")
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
      say("".padded(to: width) + "\(row.hasRun); a package installs on \(row.installsOn)".coloured(.dim))
    }
    say("\nNothing has run on a physical board. 'sprocket self-test' tries yours.")
    say("'package --target' builds for Debian 13. For another system, build on the board, with systemd 252 or later.")
    return 0
  }
}
