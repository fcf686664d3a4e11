import SprocketCore
import SprocketDrivers

/// A wiring file: the map from an app's names to hardware. `docs/board-files.md` has the format.
///
/// Reading never stops at a mistake. Use the plan only if the report has no errors.
package struct WiringFile {
  package static let format: Int = 1

  package let report: Report
  /// The board that header names were resolved on, which may be a stand-in.
  package private(set) var board: BoardDescription?
  package private(set) var isBoardAStandIn: Bool = false
  /// The path of the description that the file names, as it is written there.
  package private(set) var boardPath: String?
  private(set) var pins: [PinTable] = []
  private(set) var ports: [PortTable] = []
  /// The `[app]` table, or an empty one. Nil if the file could not be read that far.
  private(set) var settings: Entry?

  package init(_ source: SourceFile, on machine: Machine = .none) {
    report = Report(source)
    guard let root = TableReader(rootOf: report, format: Self.format) else { return }
    guard root.has(anyOf: "pins", "ports") || !root.has(anyOf: "include", "headers", "chips") else {
      report.error(
        at: nil, "this is the description of a board, and not a wiring file",
        fix: "give its path as 'board' in a wiring file; 'sprocket pinout FILE' checks and draws it")
      return
    }
    let (boardEntry, base, overrides) = (root["board"], Sections(root), root.tables(in: "on"))
    root.rejectUnknownKeys()
    let choice = BoardChoice(
      boardEntry, on: machine, names: base.values(of: "pin", in: base.pins).filter { $0.folded != "virtual" },
      uarts: base.values(of: "uart", in: base.ports))

    boardPath = choice.known == nil ? nil : boardEntry?.text(like: "auto").flatMap { Boards.isPath($0) ? $0 : nil }

    var sections = base
    var seen: Set<String> = []
    for (name, table) in overrides {
      guard seen.insert(name.folded).inserted else {
        report.error(at: table.owner.keyPlace, "\(name.quoted) is overridden twice", fix: "spell it one way")
        continue
      }
      let isActive = name.folded == choice.known?.name.folded
      guard let board = isActive ? choice.known : Boards.named(name) else {
        report.error(at: table.owner.keyPlace, "there is no board \(name.quoted)", fix: Boards.advice(forUnknown: name))
        continue
      }
      let changed = base.overridden(by: Sections(table))
      table.rejectUnknownKeys()
      if isActive {
        sections = changed
      } else {
        // A mistake here would otherwise wait to be found on that board.
        var trial = self
        trial.read(changed, on: BoardChoice(board))
      }
    }
    if boardEntry == nil, let first = overrides.first {
      report.error(
        at: first.table.owner.keyPlace, "this can never apply: the file does not say which board",
        fix: "add board = \"auto\"")
    }
    read(sections, on: choice)
  }

  package var plan: HardwarePlan { HardwarePlan(pins: pins.map(\.spec), ports: ports.map(\.spec)) }

  private mutating func read(_ sections: Sections, on choice: BoardChoice) {
    board = choice.description
    isBoardAStandIn = board != nil && choice.known == nil
    pins = sections.pins.map { PinTable(name: $0.name, $0.table, board: choice) }
    ports = sections.ports.map { PortTable(name: $0.name, $0.table, board: choice) }
    settings = sections.settings
    checkForSharing()
    checkGuards()
    checkAgainstBoard()
  }
}
