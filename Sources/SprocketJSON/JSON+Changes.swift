extension JSON {
  /// One difference between two values, in the form of `jq --stream`: a path and its new value, or a path alone for a
  /// member that has gone.
  package struct Change: Equatable, Sendable {
    /// Names of members and indices of elements.
    package let path: [JSON]
    package let value: JSON?

    package var json: JSON { .array([.array(path)] + (value.map { [$0] } ?? [])) }
  }

  /// What turns this value into `new`. The order of members makes no difference.
  package func changes(to new: JSON) -> [Change] {
    var (changes, path): ([Change], [JSON]) = ([], [])
    collectChanges(to: new, at: &path, into: &changes)
    return changes
  }

  private func collectChanges(to new: JSON, at path: inout [JSON], into changes: inout [Change]) {
    func visit(_ step: JSON, _ old: JSON?, _ new: JSON?) {
      guard old != new else { return }
      path.append(step)
      if let old, let new {
        old.collectChanges(to: new, at: &path, into: &changes)
      } else {
        changes.append(Change(path: path, value: new))
      }
      path.removeLast()
    }
    switch (self, new) {
    case (.object(let old), .object(let new)) where old.elementsEqual(new, by: { $0.name == $1.name }):
      for (old, new) in zip(old, new) { visit(.string(old.name), old.value, new.value) }
    case (.object(let old), .object(let new)):
      var gone = Dictionary(old.map { ($0.name, $0.value) }) { first, _ in first }
      for member in new { visit(.string(member.name), gone.removeValue(forKey: member.name), member.value) }
      for member in old { visit(.string(member.name), gone[member.name], nil) }
    case (.array(let old), .array(let new)) where old.count <= new.count && !Self.differWidely(old, new):
      for index in new.indices { visit(JSON(index), index < old.count ? old[index] : nil, new[index]) }
    default:
      if self != new { changes.append(Change(path: path, value: new)) }
    }
  }

  /// Whether a change for each element would take far more room than the new array does.
  private static func differWidely(_ old: [JSON], _ new: [JSON]) -> Bool {
    new.count > 10_000 && new.count - zip(old, new).count(where: ==) > max(10_000, new.count / 8)
  }

  /// Makes the changes, in time that grows with their number and not with its square.
  package mutating func apply(_ changes: [Change]) throws(JSONError) {
    if let deep = changes.first(where: { $0.path.count > Self.depthLimit }) { throw deep.misfit }
    var rest = changes[...]
    while !rest.isEmpty { try applyFirst(of: &rest, depth: 0) }
  }

  /// Takes the first change, and with it those that follow and lie within this same value.
  private mutating func applyFirst(of changes: inout ArraySlice<Change>, depth: Int) throws(JSONError) {
    let first = changes[changes.startIndex]
    guard first.path.count > depth else {
      guard let value = changes.removeFirst().value else { throw first.misfit }
      self = value
      return
    }
    func next(in changes: ArraySlice<Change>) -> Change? {
      changes.first.flatMap { $0.path.count > depth && $0.path[..<depth] == first.path[..<depth] ? $0 : nil }
    }
    if var members {
      // So that the members are changed in place, and not copied.
      self = .null
      var indices = Dictionary(zip(members.map(\.name), members.indices)) { first, _ in first }
      defer { self = .object(members.indices.filter { indices[members[$0].name] == $0 }.map { members[$0] }) }
      while let change = next(in: changes) {
        guard let name = change.path[depth].string else { throw change.misfit }
        if change.value == nil, change.path.count == depth + 1 {
          indices[name] = nil
          changes.removeFirst()
          continue
        }
        let index = indices[name] ?? members.count
        if index == members.count { members.append(Member(name, .null)) }
        indices[name] = index
        try members[index].value.applyFirst(of: &changes, depth: depth + 1)
      }
    } else if var elements {
      self = .null
      defer { self = .array(elements) }
      while let change = next(in: changes) {
        guard let index = change.path[depth].integer, (0...elements.count).contains(index) else { throw change.misfit }
        if index == elements.count { elements.append(.null) }
        try elements[index].applyFirst(of: &changes, depth: depth + 1)
      }
    } else {
      throw first.misfit
    }
  }

  package func value(at path: [JSON]) -> JSON? {
    path.reduce(self) { (json: JSON?, step) in
      guard let index = step.integer else { return step.string.flatMap { json?[$0] } }
      return json?.elements.flatMap { $0.indices.contains(index) ? $0[index] : nil }
    }
  }

  /// Every value that has no parts, with its path.
  package var leaves: [(path: [JSON], value: JSON)] {
    let parts = members?.map { (JSON.string($0.name), $0.value) } ?? elements?.enumerated().map { (JSON($0), $1) } ?? []
    return parts.isEmpty ? [([], self)] : parts.flatMap { step, part in part.leaves.map { ([step] + $0, $1) } }
  }

  /// A path as Swift would write it, such as `zones[2].isOpen`.
  package static func title(of path: [JSON]) -> String {
    let text = path.map { $0.string == nil ? "[\($0)]" : ".\($0.description.dropFirst().dropLast())" }.joined()
    return text.isEmpty ? "(the whole)" : String(text.drop { $0 == "." })
  }
}

extension JSON.Change {
  fileprivate var misfit: JSONError { JSONError("there is no \(JSON.title(of: path)) to change") }

  package init?(_ json: JSON) {
    guard let parts = json.elements, (1...2).contains(parts.count), let path = parts[0].elements else { return nil }
    self.init(path: path, value: parts.dropFirst().first)
  }
}
