extension Fields {
  package typealias Difference = (path: String, old: String?, new: String?)

  /// The parts in which two values differ: by `==` where a part has it, and elsewhere by its own parts or its text.
  package static func inequalities(from old: Any, to new: Any, path: String = "", depth: Int = 0) -> [Difference] {
    let isEqual: Bool? = (old as? any Equatable).map { $0.equals(new) || differOnlyByNaN(old, new) }
    guard isEqual != true else { return [] }
    let (before, after) = (Node(old, path: path), Node(new, path: path))
    var found: [Difference] = []
    if depth < maximumDepth, let mine = before.children, let theirs = after.children {
      let others: [String: Node] = Dictionary(theirs.map { ($0.path, $0) }) { $1 }
      let paths: Set<String> = Set(mine.map(\.path))
      for part in mine {
        found +=
          others[part.path].map { inequalities(from: part.value, to: $0.value, path: part.path, depth: depth + 1) }
          ?? part.leaves().map { ($0.path, $0.text, nil) }
      }
      found += theirs.filter { !paths.contains($0.path) }.flatMap { $0.leaves() }.map { ($0.path, nil, $0.text) }
    } else {
      found = differences(from: before, to: after)
    }
    guard found.isEmpty, isEqual == false || hideADifference(before, after, depth: depth) else { return found }
    return [(path, before.text, "\(after.text), which prints alike but is not equal")]
  }

  /// A value that is shown whole, such as a case with a payload, can print as another does and yet differ from it.
  private static func hideADifference(_ old: Node, _ new: Node, depth: Int) -> Bool {
    guard depth < maximumDepth, old.children == nil, old.mirror.displayStyle != .set else { return false }
    return zip(old.mirror.children, new.mirror.children).contains {
      !inequalities(from: $0.value, to: $1.value, depth: depth + 1).isEmpty
    }
  }
}
