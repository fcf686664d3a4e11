/// The tables of a wiring file, or of one of its `[on.BOARD]` overrides.
struct Sections {
  typealias Named = (name: String, table: WiringTable)

  private(set) var tables: [(kind: any DeviceKind.Type, named: [Named])]
  private(set) var settings: WiringValue

  init(_ table: WiringTable, kinds: [any DeviceKind.Type]) {
    tables = kinds.map { kind in (kind, table.tables(in: kind.section) { kind.isMainKey($0) }) }
    settings = table["app"] ?? WiringValue(emptyTable: "app", in: table.report)
  }

  /// The text that the tables give a key. It reports nothing.
  func values(of key: String) -> [String] {
    tables.flatMap(\.named).compactMap { $0.table.members.first { $0.key.folded == key }?.scalarText }
  }

  func overridden(by other: Sections) -> Sections {
    var result = self
    result.tables = zip(tables, other.tables).map { ($0.kind, Self.merge($0.named, $1.named, $0.kind.alternativeKeys)) }
    if let mine = settings.table(like: "[app]"), let theirs = other.settings.table(like: "[app]") {
      result.settings = settings.replacingMembers(with: Self.merge(mine, theirs, []).members)
    }
    return result
  }

  private static func merge(_ base: [Named], _ changes: [Named], _ alternatives: [String]) -> [Named] {
    var changed = Dictionary(changes.map { ($0.name.lowercased(), $0.table) }) { first, _ in first }
    let merged: [Named] = base.map { name, table in
      (name, changed.removeValue(forKey: name.lowercased()).map { merge(table, $0, alternatives) } ?? table)
    }
    return merged + changes.filter { changed[$0.name.lowercased()] != nil }
  }

  private static func merge(_ base: WiringTable, _ change: WiringTable, _ alternatives: [String]) -> WiringTable {
    let (given, alternatives) = (Set(change.members.map(\.key.folded)), alternatives.map(\.folded))
    let replaced = given.isDisjoint(with: alternatives) ? given : given.union(alternatives)
    return WiringTable(
      members: base.members.filter { !replaced.contains($0.key.folded) } + change.members, owner: change.owner)
  }
}

extension DeviceKind {
  /// Whether a key is one of those that say where a device is, at least one of which every table has.
  fileprivate static func isMainKey(_ key: String) -> Bool {
    let words = example.split(separator: " ")
    let exampleKeys = zip(words, words.dropFirst()).filter { $1 == "=" }.map { String($0.0) }
    return (exampleKeys + alternativeKeys).contains { $0.folded == key.folded }
  }
}
