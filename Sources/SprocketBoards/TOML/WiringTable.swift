import SprocketCore

/// Looks up the keys of a table however they are spelt, and afterwards reports those that nothing asked for.
public final class WiringTable {
  package let owner: WiringValue
  /// Its keys and values, in the order of the file.
  public let members: [WiringValue]
  private lazy var byKey: [String: WiringValue] = Dictionary(unique(by: \.folded).map { ($0.key.folded, $0) }) {
    first, _ in
    first
  }
  private var asked: [String] = []

  package init(members: [WiringValue], owner: WiringValue) {
    self.members = members
    self.owner = owner
  }

  package var report: Report { owner.report }

  /// The value of a key. Letter case, spaces, hyphens and underscores do not matter.
  public subscript(key: String) -> WiringValue? {
    asked.append(key)
    return byKey[key.folded]
  }

  /// Whether the table has any of these keys. It does not count as asking for them.
  package func has(anyOf keys: [String]) -> Bool { keys.contains { byKey[$0.folded] != nil } }

  /// Reports a mistake in the table as a whole. The file is then refused.
  public func error(_ message: @autoclosure () -> String, fix: @autoclosure () -> String) {
    owner.error(message(), fix: fix(), atKey: true)
  }

  /// Reports something about the table as a whole that is probably a mistake.
  public func warning(_ message: @autoclosure () -> String, fix: @autoclosure () -> String) {
    owner.warning(message(), fix: fix())
  }

  /// The value of a key that must be there.
  public func required(_ key: String) -> WiringValue? {
    if let entry = self[key] { return entry }
    let spelt = key.hyphenated
    report.error(at: owner.keyPlace, "\(owner.key.quoted) lacks \(spelt.quoted)", fix: "add \(spelt) = …")
    return nil
  }

  /// The members of the table under `key`, whose keys are names.
  func members(of key: String) -> [(name: String, entry: WiringValue)] {
    self[key]?.table(like: "[\(key).NAME]")?.named() ?? []
  }

  /// The tables `[key.NAME]`.
  /// - Parameter isKeyOfTable: Recognises a key that belongs in such a table. Finding one directly under `[key]` shows
  ///   that the name was left out.
  package func tables(in key: String, isKeyOfTable: (String) -> Bool = { _ in false })
    -> [(name: String, table: WiringTable)]
  {
    var members = members(of: key)
    if members.contains(where: { !$0.entry.isTable && isKeyOfTable($0.name) }) {
      self[key]?.error(
        "[\(key)] has no name", fix: "write [\(key).NAME], with the name that the app's wiring uses", atKey: true)
      members.removeAll { !$0.entry.isTable || isKeyOfTable($0.name) }
    }
    return members.compactMap { name, entry in
      entry.table(like: "[\(key).\(name)], with its keys below").map { (name, $0) }
    }
  }

  /// The members, where keys are names that the user chose.
  func named() -> [(name: String, entry: WiringValue)] {
    unique { $0.trimmed.lowercased() }.compactMap { entry in
      let name = entry.key.trimmed
      if !name.isEmpty, name.printable == name { return (name, entry) }
      report.error(at: entry.keyPlace, "\(name.quoted) cannot be a name", fix: "use letters, digits and hyphens")
      return nil
    }
  }

  /// Reports each key that nothing has asked for.
  public func rejectUnknownKeys() {
    for entry in unknownMembers { reject(unknown: entry) }
  }

  package var unknownMembers: [WiringValue] {
    let known = Set(asked.map(\.folded))
    return members.filter { !known.contains($0.key.folded) }
  }

  package func reject(unknown entry: WiringValue, otherwise: String = "") {
    entry.error("unknown key \(entry.key.quoted)", fix: fix(forUnknown: entry.key, otherwise), atKey: true)
  }

  private func fix(forUnknown key: String, _ otherwise: String) -> String {
    let asked = asked.map(\.hyphenated)
    if let guess = key.nearest(in: asked) { return "did you mean \(guess.quoted)?" }
    var seen: Set<String> = []
    let keys = asked.filter { seen.insert($0).inserted }
    // Only an app's settings can ask for no key at all.
    return keys.isEmpty
      ? "remove it, or add it to the app's Settings" : "remove it, or use \(keys.alternatives)\(otherwise)"
  }

  private func unique(by identity: (String) -> String) -> [WiringValue] {
    var first: [String: WiringValue] = [:]
    return members.filter { entry in
      guard let earlier = first[identity(entry.key)] else {
        first[identity(entry.key)] = entry
        return true
      }
      report.error(
        at: entry.keyPlace,
        "\(entry.key.quoted) is already given as \(earlier.key.quoted) on line \(earlier.keyPlace.line)",
        fix: "remove one of the two")
      return false
    }
  }
}

extension WiringTable {
  /// The top table of a file. Nil if the file is not TOML, or is of a later format and so cannot be judged.
  package convenience init?(rootOf report: Report, format: Int) {
    guard let value = TOMLValue.parse(report), case .table(let members) = value.content else { return nil }
    self.init(
      members: members.map { WiringValue(value: $0, report: report) }, owner: WiringValue(value: value, report: report))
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
