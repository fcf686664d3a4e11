import SprocketCore

/// What a wiring file is being read for.
package struct Machine: Sendable {
  /// The device tree's `compatible` strings. Empty where there is no device tree.
  package let compatible: [String]
  /// Whether its pins are about to be used, so that the board must really be this one.
  package let isLive: Bool

  package init(compatible: [String], isLive: Bool) {
    self.compatible = compatible
    self.isLive = isLive
  }

  /// No board in particular, so that a test does the same everywhere.
  package static let none: Machine = Machine(compatible: [], isLive: false)

  /// The machine that this runs on.
  package static func this(isLive: Bool) -> Machine {
    let bytes = try? SourceFile.bytes(at: "/sys/firmware/devicetree/base/compatible", faultKind: .other)
    return Machine(
      compatible: (bytes ?? []).split(separator: 0).map { String(decoding: $0, as: UTF8.self) }, isLive: isLive)
  }

  package var board: BoardDescription? {
    compatible.isEmpty ? nil : Boards.mentioning(compatible).lazy.compactMap(Boards.named).first(where: matches)
  }

  package func matches(_ board: BoardDescription) -> Bool { board.compatible.contains(where: compatible.contains) }

  /// What the machine is, to follow "this machine is".
  package var summary: String {
    board?.titleWithArticle ?? compatible.first.map { "an unknown board (\($0.printable))" }
      ?? "no known board (it has no device tree)"
  }
}
