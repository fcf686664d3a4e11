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
  package let kinds: [any DeviceKind.Type]
  package private(set) var tables: [(device: any DeviceKind, table: WiringTable)] = []
  /// The `[app]` table, or an empty one. Nil if the file could not be read that far.
  private(set) var settings: WiringValue?
  /// Whether a tool is trying some of its devices, in the place of an app.
  package var isTrial: Bool = false
  private let machine: Machine
  private let otherKinds: OtherKinds

  /// What to do with a section that belongs to none of the kinds.
  package enum OtherKinds {
    /// Report it as an unknown key. The hint, if any, is added to the fix.
    case refuse(hint: String? = nil)
    /// Leave it for the app that brings its kind to check.
    case skip
  }

  package init(_ source: SourceFile, kinds: [any DeviceKind.Type], on machine: Machine, otherKinds: OtherKinds) {
    (self.kinds, self.machine, self.otherKinds) = (kinds, machine, otherKinds)
    report = Report(source)
    guard let root = WiringTable(rootOf: report, format: Self.format) else { return }
    guard root.has(anyOf: kinds.map { $0.section }) || !root.has(anyOf: BoardDescription.distinguishingKeys) else {
      report.error(
        at: nil, "this is the description of a board, and not a wiring file",
        fix: "give its path as 'board' in a wiring file; 'sprocket pinout FILE' checks and draws it")
      return
    }
    let (boardEntry, base, overrides) = (root["board"], Sections(root, kinds: kinds), root.tables(in: "on"))
    rejectUnknownKeys(in: root)
    let choice = BoardChoice(
      boardEntry, on: machine, names: base.values(of: "pin").filter { $0.folded != "virtual" },
      buses: base.values(of: "uart") + base.values(of: "bus").filter { $0.folded != "virtual" })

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
      let changed = base.overridden(by: Sections(table, kinds: kinds))
      rejectUnknownKeys(in: table)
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

  package var plan: HardwarePlan { HardwarePlan(devices: tables.map(\.device)) }

  /// The same text, read for other kinds or another machine.
  package func reread(kinds: [any DeviceKind.Type]? = nil, on machine: Machine? = nil) -> WiringFile {
    WiringFile(report.file, kinds: kinds ?? self.kinds, on: machine ?? self.machine, otherKinds: otherKinds)
  }

  private func rejectUnknownKeys(in table: WiringTable) {
    for entry in table.unknownMembers {
      guard entry.isTable else {
        table.reject(unknown: entry)
        continue
      }
      guard case .refuse(let hint) = otherKinds else { continue }
      table.reject(unknown: entry, otherwise: hint.map { "; \($0)" } ?? "")
    }
  }

  private mutating func read(_ sections: Sections, on choice: BoardChoice) {
    board = choice.description
    isBoardAStandIn = board != nil && choice.known == nil
    tables = sections.tables.flatMap { kind, named in
      named.map { name, table in
        defer { table.rejectUnknownKeys() }
        return (kind.init(name: name, table: table, board: choice), table)
      }
    }
    settings = sections.settings
    checkResources()
    checkKinds(claims: nil)
  }
}
