import SprocketCore
import SprocketDrivers

/// The `pins`, `ports` and `app` tables of a wiring file, or of one of its `[on.BOARD]` overrides.
struct Sections {
  typealias Named = (name: String, table: TableReader)

  /// Keys that are ways of saying one thing, so that an override which gives any of them replaces them all.
  private static let alternatives: [Set<String>] = [["pin", "chip", "line"], ["device", "uart", "usb"]]

  private(set) var pins: [Named]
  private(set) var ports: [Named]
  private(set) var settings: Entry

  init(_ table: TableReader) {
    pins = table.tables(in: "pins")
    ports = table.tables(in: "ports")
    let start = Place(line: 1, column: 1)
    settings =
      table["app"]
      ?? Entry(value: TOMLValue(content: .table([]), place: start, key: "app", keyPlace: start), report: table.report)
  }

  /// The text that some tables give a key. It reports nothing.
  func values(of key: String, in tables: [Named]) -> [String] {
    tables.compactMap { $0.table.members.first { $0.key.folded == key }?.scalarText }
  }

  func overridden(by other: Sections) -> Sections {
    var result = self
    result.pins = Self.merge(pins, other.pins)
    result.ports = Self.merge(ports, other.ports)
    if let mine = settings.table(like: "[app]"), let theirs = other.settings.table(like: "[app]") {
      var value = settings.value
      value.content = .table(Self.merge(mine, theirs, alternatives: []).members.map(\.value))
      result.settings = Entry(value: value, report: settings.report)
    }
    return result
  }

  private static func merge(_ base: [Named], _ changes: [Named]) -> [Named] {
    var changed = Dictionary(changes.map { ($0.name.lowercased(), $0.table) }) { first, _ in first }
    let merged: [Named] = base.map { name, table in
      (
        name,
        changed.removeValue(forKey: name.lowercased()).map { merge(table, $0, alternatives: alternatives) } ?? table
      )
    }
    return merged + changes.filter { changed[$0.name.lowercased()] != nil }
  }

  private static func merge(_ base: TableReader, _ change: TableReader, alternatives: [Set<String>]) -> TableReader {
    let given = Set(change.members.map(\.key.folded))
    let replaced = alternatives.filter { !$0.isDisjoint(with: given) }.reduce(given) { $0.union($1) }
    return TableReader(
      members: base.members.filter { !replaced.contains($0.key.folded) } + change.members, owner: change.owner)
  }
}
