import SprocketCore

/// Looks up the keys of a table however they are spelt, and afterwards reports those that nothing asked for.
final class TableReader {
  let owner: Entry
  let members: [Entry]
  private lazy var byKey: [String: Entry] = Dictionary(unique(by: \.folded).map { ($0.key.folded, $0) }) { first, _ in
    first
  }
  private var asked: [String] = []

  init(members: [Entry], owner: Entry) {
    self.members = members
    self.owner = owner
  }

  var report: Report { owner.report }

  subscript(key: String) -> Entry? {
    asked.append(key)
    return byKey[key.folded]
  }

  /// Whether the table has any of these keys. It does not count as asking for them.
  func has(anyOf keys: String...) -> Bool { keys.contains { byKey[$0.folded] != nil } }

  func required(_ key: String) -> Entry? {
    if let entry = self[key] { return entry }
    report.error(at: owner.keyPlace, "\(owner.key.quoted) lacks \(key.quoted)", fix: "add \(key) = …")
    return nil
  }

  /// The members of the table under `key`, whose keys are names.
  func members(of key: String) -> [(name: String, entry: Entry)] {
    self[key]?.table(like: "[\(key).NAME]")?.named() ?? []
  }

  /// The tables `[key.NAME]`.
  func tables(in key: String) -> [(name: String, table: TableReader)] {
    members(of: key).compactMap { name, entry in
      entry.table(like: "[\(key).\(name)], with its keys below").map { (name, $0) }
    }
  }

  /// The members, where keys are names that the user chose.
  func named() -> [(name: String, entry: Entry)] {
    unique { $0.trimmed.lowercased() }.compactMap { entry in
      let name = entry.key.trimmed
      if !name.isEmpty, name.printable == name { return (name, entry) }
      report.error(at: entry.keyPlace, "\(name.quoted) cannot be a name", fix: "use letters, digits and hyphens")
      return nil
    }
  }

  func rejectUnknownKeys() {
    let known = Set(asked.map(\.folded))
    for entry in members where !known.contains(entry.key.folded) {
      report.error(at: entry.keyPlace, "unknown key \(entry.key.quoted)", fix: fix(forUnknown: entry.key))
    }
  }

  private func fix(forUnknown key: String) -> String {
    if let guess = key.nearest(in: asked) { return "did you mean \(guess.quoted)?" }
    var seen: Set<String> = []
    let keys = asked.filter { seen.insert($0).inserted }
    // Only an app's settings can ask for no key at all.
    return keys.isEmpty ? "remove it, or add it to the app's Settings" : "remove it, or use \(keys.alternatives)"
  }

  private func unique(by identity: (String) -> String) -> [Entry] {
    var first: [String: Entry] = [:]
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
