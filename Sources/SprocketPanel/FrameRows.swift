import SprocketCore

/// The frame as a tree of rows. A folded group shows as many of its values as fit on its row.
struct FrameRows {
  /// A frame with more values than this starts with its groups folded.
  private static let fewValues: Int = 16
  /// The most parts of one group that are listed.
  private static let mostParts: Int = 500

  private let state: PanelState
  private let root: Fields.Node
  private let isSmall: Bool

  init(of frame: Any, _ state: PanelState) {
    (self.state, root) = (state, Fields.Node(frame))
    isSmall = root.leaves(limit: Self.fewValues + 1).count <= Self.fewValues
  }

  var rows: [PanelRow] {
    guard root.children != nil else { return [row(of: root, nameWidth: 0, depth: 0, in: .section(.frame))] }
    return rows(within: root, depth: 0, parent: .section(.frame))
  }

  private func rows(within group: Fields.Node, depth: Int, parent: Item) -> [PanelRow] {
    let parts: [Fields.Node] = Array(group.children?.prefix(Self.mostParts) ?? AnySequence([]))
    let nameWidth: Int = min(parts.map(\.name.count).max() ?? 0, 24)
    var rows: [PanelRow] = parts.flatMap { part -> [PanelRow] in
      let head: PanelRow = row(of: part, nameWidth: nameWidth, depth: depth, in: parent)
      return [head] + (head.isOpen == true ? self.rows(within: part, depth: depth + 1, parent: .field(part.path)) : [])
    }
    if case let more = group.mirror.children.count - parts.count, more > 0 {
      rows.append(PanelRow(line: StyledLine(("\(indent(depth))  and \(more) more", .dim))))
    }
    return rows
  }

  private func row(of node: Fields.Node, nameWidth: Int, depth: Int, in parent: Item) -> PanelRow {
    let item: Item = .field(node.path)
    let isGroup: Bool = depth < Fields.maximumDepth && node.children != nil
    let isOpen: Bool? = isGroup ? state.isOpen[item] ?? startsOpen(node) : nil
    var line: StyledLine = StyledLine(
      (indent(depth) + (isOpen.map { $0 ? "▾ " : "▸ " } ?? "  "), .plain),
      ("\(node.name.padded(to: nameWidth))  ", .dim))
    if isOpen == nil { line = line + StyledLine((state.text(of: (node.path, node.text, node.value)), .plain)) }
    if isOpen == false { line = line + summary(of: node) }
    return PanelRow(line: line, item: item, parent: parent, isOpen: isOpen)
  }

  /// A short list of groups, such as zones, starts open, so that each of them has a row.
  private func startsOpen(_ node: Fields.Node) -> Bool {
    let isShortList: Bool = node.mirror.displayStyle == .collection && node.mirror.children.count <= 8
    return isSmall || (isShortList && node.children?.allSatisfy { $0.children != nil } == true)
  }

  private func summary(of node: Fields.Node) -> StyledLine {
    let isList: Bool = node.mirror.displayStyle == .collection
    return node.leaves(limit: 40).reduce(StyledLine()) { line, leaf in
      let name: Substring = leaf.path.dropFirst(node.path.count).drop { $0 == "." }
      let label: String = isList && name.hasSuffix("]") ? "" : "\(name) "
      return line + StyledLine(("\(line.width > 0 ? "  " : "")\(label)", .dim), (state.text(of: leaf), .plain))
    }
  }

  private func indent(_ depth: Int) -> String { String(repeating: " ", count: 1 + 2 * depth) }
}
