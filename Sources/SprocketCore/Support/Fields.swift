/// Takes a value apart into its leaves, to show it or to compare two.
package enum Fields {
  package typealias Leaf = (path: String, text: String, value: Any)

  /// A value or a part of one. An optional that has a value stands for that value.
  package struct Node {
    package let value: Any
    /// Such as `zones[2].isOpen`.
    package let path: String
    /// The last step of the path.
    package let name: String
    package let mirror: Mirror

    package init(_ value: Any, path: String = "", name: String = "") {
      var (value, mirror): (Any, Mirror) = (value, Mirror(reflecting: value))
      while mirror.displayStyle == .optional, let wrapped = mirror.children.first {
        (value, mirror) = (wrapped.value, Mirror(reflecting: wrapped.value))
      }
      (self.value, self.path, self.name, self.mirror) = (value, path, name, mirror)
    }

    /// The value as one piece of text.
    package var text: String { Fields.text(of: value, mirror).printable }

    /// Its parts, which are made as they are needed. Nil for a value that is best shown whole.
    package var children: AnySequence<Node>? {
      guard let parts = parts(of: value, mirror) else { return nil }
      return AnySequence(
        parts.lazy.map { step, part in
          let name: String = step.printable
          return Node(part, path: path.isEmpty || name.hasPrefix("[") ? path + name : "\(path).\(name)", name: name)
        })
    }

    package func leaves(limit: Int = .max) -> [Leaf] {
      var leaves: [Leaf] = []
      visit(depth: 0, limit: limit, into: &leaves)
      return leaves
    }

    private func visit(depth: Int, limit: Int, into leaves: inout [Leaf]) {
      guard depth < maximumDepth, let children else { return leaves.append((path, text, value)) }
      for child in children {
        guard leaves.count < limit else { return }
        child.visit(depth: depth + 1, limit: limit, into: &leaves)
      }
    }
  }

  /// The first `limit` leaves of a value, each with its path.
  package static func leaves(of value: Any, limit: Int = .max) -> [Leaf] { Node(value).leaves(limit: limit) }

  /// Deep enough for any frame, and an end for a class that refers to itself.
  package static let maximumDepth: Int = 16

  fileprivate static func parts(of value: Any, _ mirror: Mirror) -> AnySequence<(String, Any)>? {
    guard !mirror.children.isEmpty else { return nil }
    switch mirror.displayStyle {
    case .collection:
      return AnySequence(mirror.children.enumerated().lazy.map { ("[\($0)]", $1.value) })
    case .dictionary:
      let pairs = mirror.children.map { Mirror(reflecting: $0.value).children.map(\.value) }
      return AnySequence(
        pairs.map { ("[\(text(of: $0[0], Mirror(reflecting: $0[0])))]", $0[1]) }.sorted { $0.0 < $1.0 })
    case .struct where !(value is any CustomStringConvertible), .class where !(value is any CustomStringConvertible),
      .tuple:
      return AnySequence(mirror.children.map { (String(($0.label ?? "").drop { $0 == "." }), $0.value) })
    default:
      return nil
    }
  }

  fileprivate static func text(of value: Any, _ mirror: Mirror) -> String {
    if let text = value as? String { return "\"\(text)\"" }
    if let duration = value as? Duration { return duration.written }
    if mirror.displayStyle == .set {
      return "[\(mirror.children.map { "\($0.value)" }.sorted().joined(separator: ", "))]"
    }
    if mirror.displayStyle == .struct, mirror.children.isEmpty, !(value is any CustomStringConvertible) { return "-" }
    return "\(value)"
  }
}

extension Fields {
  /// The leaves in which two values differ. One that only one of them has is nil in the other.
  package static func differences(from old: Any, to new: Any) -> [Difference] {
    differences(from: Node(old), to: Node(new))
  }

  static func differences(from old: Node, to new: Node) -> [Difference] {
    let (before, after) = (old.leaves(), new.leaves())
    let (oldText, newText) = (texts(of: before), texts(of: after))
    let paths = before.map(\.path) + after.map(\.path).filter { oldText[$0] == nil }
    return paths.filter { oldText[$0] != newText[$0] }.map { ($0, oldText[$0], newText[$0]) }
  }

  private static func texts(of leaves: [Leaf]) -> [String: String] {
    Dictionary(leaves.map { ($0.path, $0.text) }) { $1 }
  }
}
