import SprocketCore

/// The board descriptions that are compiled into the library.
package enum Boards {
  package static let names: [String] = compiledBoards.keys.filter { !$0.contains("/") }.sorted()

  /// Read when first needed. A test makes sure that each one reads.
  package static let all: [BoardDescription] = names.compactMap(named)

  /// A built-in board, however its name is spelt.
  package static func named(_ text: String) -> BoardDescription? {
    guard let name = names.first(where: { $0.folded == text.folded }), let contents = compiledBoards[name] else {
      return nil
    }
    return try? BoardDescription(name: name, source: SourceFile(path: "boards/\(name).toml", text: contents))
  }

  /// The names of the boards whose text has one of these strings in quotes. It spares a start from reading them all.
  static func mentioning(_ strings: [String]) -> [String] {
    names.filter { name in
      let parts = compiledBoards[name]?.utf8.split(separator: UInt8(ascii: "\"")) ?? []
      return parts.contains { part in strings.contains { $0.utf8.elementsEqual(part) } }
    }
  }

  /// Whether some text is meant as the path of a description, and not as a name.
  package static func isPath(_ text: String) -> Bool { text.contains("/") || text.lowercased().hasSuffix(".toml") }

  package static func read(path: String) throws -> BoardDescription {
    let file = path.lastPathPart
    let name = file.lowercased().hasSuffix(".toml") ? String(file.dropLast(5)) : file
    return try BoardDescription(name: name, source: SourceFile(reading: path, faultKind: .configuration))
  }

  /// What to write instead of a name that is no board's.
  package static func advice(forUnknown name: String) -> String {
    name.nearest(in: names).map { "did you mean \($0.quoted)? 'sprocket boards' lists them all" }
      ?? "write one of \(names.alternatives), or the path of a description"
  }
}
