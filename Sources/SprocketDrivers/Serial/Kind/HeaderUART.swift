import SprocketKinds

/// What `uart` names: one of a board's UARTs, or for "header", whichever of them serves the usual pins.
package struct HeaderUART: Equatable, Sendable, CustomStringConvertible {
  /// The usual one first. There is at least one.
  let choices: [BoardDescription.UART]
  let isHeader: Bool
  /// The line of the pin that they send on.
  let txOffset: Int?

  init?(named name: String, on board: BoardDescription) {
    isHeader = !board.uarts.contains { $0.name.folded == name.folded }
    let names = !isHeader ? [name] : name.folded == "header" ? board.headerUARTs : []
    choices = names.compactMap { name in board.uarts.first { $0.name.folded == name.folded } }
    guard let usual = choices.first else { return nil }
    txOffset = board.line(at: usual.tx)?.offset
  }

  /// The one to turn on for a port.
  func choice(needingParity: Bool) -> BoardDescription.UART {
    choices.first { $0.hasParity || !needingParity } ?? choices[0]
  }

  package var description: String { choices.count > 1 ? "the header's UART" : choices[0].device ?? choices[0].name }
}
