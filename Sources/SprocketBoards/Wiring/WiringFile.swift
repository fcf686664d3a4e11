import SprocketCore
import SprocketDrivers

/// A wiring file: the map from an app's names to hardware. `docs/board-files.md` has the format.
///
/// Reading never stops at a mistake. Use the plan only if the report has no errors.
package struct WiringFile {
  package static let format: Int = 1

  package let report: Report
  private(set) var pins: [PinTable] = []
  private(set) var ports: [PortTable] = []
  /// The `[app]` table, or an empty one.
  private(set) var settings: Entry?

  package init(_ source: SourceFile) {
    report = Report(source)
    guard let root = TableReader(rootOf: report, format: Self.format) else { return }
    _ = root["board"]?.text(like: "auto")
    pins = tables(in: root, "pins").map(PinTable.init)
    ports = tables(in: root, "ports").map(PortTable.init)
    let start = Place(line: 1, column: 1)
    settings =
      root["app"]
      ?? Entry(value: TOMLValue(content: .table([]), place: start, key: "app", keyPlace: start), report: report)
    root.rejectUnknownKeys()
    checkForSharing()
    checkGuards()
  }

  package var plan: HardwarePlan { HardwarePlan(pins: pins.map(\.spec), ports: ports.map(\.spec)) }

  /// Whether the file was read far enough to be compared with an app.
  var isReadable: Bool { settings != nil }

  private func tables(in root: TableReader, _ key: String) -> [(name: String, table: TableReader)] {
    let named = root[key]?.table(like: "[\(key).NAME]")?.named() ?? []
    return named.compactMap { name, entry in
      entry.table(like: "[\(key).\(name)], with its keys below").map { (name, $0) }
    }
  }
}

extension TableReader {
  /// The top table of a file. Nil if the file is not TOML, or is of a later format and so cannot be judged.
  convenience init?(rootOf report: Report, format: Int) {
    guard let value = TOMLValue.parse(report), case .table(let members) = value.content else { return nil }
    self.init(members: members.map { Entry(value: $0, report: report) }, owner: Entry(value: value, report: report))
    guard let entry = self["format"] else {
      report.error(
        at: Place(line: 1, column: 1), "the file does not give its format", fix: "start it with format = \(format)")
      return
    }
    guard let version = entry.anyInteger, version >= 1 else {
      let _: Void? = entry.reject("write format = \(format)")
      return
    }
    guard version <= format else {
      report.error(
        at: entry.place, "the file has format \(version), and this program reads only up to \(format)",
        fix: "build the program with a later Sprocket")
      return nil
    }
  }
}
