import SprocketKinds

extension PinSpec {
  private static let inputKeys: [String] = ["debounce", "stretch", "poll", "queue-depth"]
  private static let outputKeys: [String] = ["drive", "safe"]

  package static func check(_ section: WiringSection<PinSpec>) {
    let guards = GuardCheck(section)
    guard let claims = section.claims else {
      guards.checkFile()
      for (pin, table) in section.devices {
        if let caution = pin.line.flatMap({ pin.biasCaution(onChip: $0.chip) }) {
          table.warning(caution, fix: "remove it, and fit a resistor")
        }
        if let board = section.board { pin.check(table, against: board) }
      }
      return
    }
    let roles = Dictionary(claims.map { ($0.name.lowercased(), $0) }) { first, _ in first }
    for (pin, table) in section.devices {
      guard let claim = roles[pin.name.lowercased()] else { continue }
      for value in (claim.isInput ? outputKeys : inputKeys).compactMap({ table[$0] }) {
        value.warning(
          "\(value.key.quoted) does nothing, because the app uses \(pin.name.quoted) as an \(claim.role)",
          fix: "remove it")
      }
      if !claim.isInput, let caution = section.board?.outputCaution,
        pin.line.flatMap({ section.board?.pin(at: $0) }) != nil
      {
        table.warning("output \(pin.name.quoted): \(caution)", fix: "try it with 'sprocket pins test'")
      }
      guards.check(pin, table, usedAs: claim, among: roles)
    }
  }

  func biasCaution(onChip label: String) -> String? {
    guard bias == .pullUp || bias == .pullDown, ChipInfo.ignoresBias(label: label) else { return nil }
    return "Linux's driver of \(label.printable.quoted) ignores the 'bias' of \(name.quoted)"
  }

  /// The pin may work in spite of what the board's description says about it, so these are only warnings.
  private func check(_ table: WiringTable, against board: BoardDescription) {
    guard let pin = line.flatMap(board.pin(at:)) else { return }
    if let caution = pin.caution {
      table.warning("\(pin.title) may not be free: \(caution)", fix: "use another pin, unless you have seen to that")
    }
    guard let bias else { return }
    if board.ignoresBias {
      table.warning("the kernel of \(board.titleWithArticle) ignores 'bias'", fix: "remove it, and fit a resistor")
    } else if let fixed = pin.fixedBias, fixed != bias {
      table.warning("\(pin.title) has a fixed resistor that overpowers this 'bias'", fix: "use another pin")
    }
  }
}
