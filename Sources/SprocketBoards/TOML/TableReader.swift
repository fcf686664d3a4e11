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
    return keys.isEmpty ? "remove it; no key belongs here" : "remove it, or use \(keys.alternatives)"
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
