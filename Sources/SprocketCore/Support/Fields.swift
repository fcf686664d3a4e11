/// Takes a value apart into its leaves, to show it or to compare two.
package enum Fields {
  package typealias Leaf = (path: String, text: String, value: Any)

  /// The first `limit` leaves of a value, each with its path, such as `zones[2].isOpen`.
  package static func leaves(of value: Any, limit: Int = .max) -> [Leaf] {
    var leaves: [Leaf] = []
    visit(value, path: "", depth: 0, limit: limit, into: &leaves)
    return leaves
  }

  /// Deep enough for any frame, and an end for a class that refers to itself.
  private static let maximumDepth: Int = 16

  private static func visit(_ value: Any, path: String, depth: Int, limit: Int, into leaves: inout [Leaf]) {
    let mirror = Mirror(reflecting: value)
    if mirror.displayStyle == .optional, let wrapped = mirror.children.first {
      return visit(wrapped.value, path: path, depth: depth, limit: limit, into: &leaves)
    }
    guard depth < maximumDepth, let parts = parts(of: value, mirror) else {
      return leaves.append((path, text(of: value, mirror).printable, value))
    }
    for (step, part) in parts {
      guard leaves.count < limit else { return }
      let joined = path.isEmpty || step.hasPrefix("[") ? path + step : "\(path).\(step)"
      visit(part, path: joined.printable, depth: depth + 1, limit: limit, into: &leaves)
    }
  }

  /// Nil for a value that is best shown whole.
  private static func parts(of value: Any, _ mirror: Mirror) -> AnySequence<(String, Any)>? {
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

  private static func text(of value: Any, _ mirror: Mirror) -> String {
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
  package static func differences(from old: Any, to new: Any) -> [(path: String, old: String?, new: String?)] {
    let (before, after) = (leaves(of: old), leaves(of: new))
    let (oldText, newText) = (texts(of: before), texts(of: after))
    let paths = before.map(\.path) + after.map(\.path).filter { oldText[$0] == nil }
    return paths.filter { oldText[$0] != newText[$0] }.map { ($0, oldText[$0], newText[$0]) }
  }

  private static func texts(of leaves: [Leaf]) -> [String: String] {
    Dictionary(leaves.map { ($0.path, $0.text) }) { $1 }
  }
}
