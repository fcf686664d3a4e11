import SprocketKinds

extension PinSpec {
  package static func examine(_ pins: [PinSpec]?, _ examination: Examination) {
    guard let pins else { return examineChips(examination) }
    let finder = LineFinder(gpio: examination.host.gpio)
    for pin in pins where pin.line != nil {
      if let holder = try? finder.holder(of: pin), holder == examination.predecessor {
        examination.ok("\(pin.title) is held by the version that is running")
      } else if let obstacle = finder.obstacle(to: pin) {
        examination.obstacle(obstacle)
      } else {
        examination.ok("\(pin.title) is free")
      }
    }
  }

  private static func examineChips(_ examination: Examination) {
    let (gpio, board) = (examination.host.gpio, examination.board)
    let (chips, unreadable) = gpio.chips()
    for fault in unreadable { examination.problem(fault.description) }
    if chips.isEmpty, unreadable.isEmpty {
      examination.note("there is no GPIO chip", fix: "run on the board, or use an app's --simulate")
    }
    for chip in chips {
      examination.ok("\(chip.path) is '\(chip.label)', with \(chip.lineCount) lines")
      for offset in 0..<chip.lineCount {
        guard let holder = try? gpio.holder(of: offset, on: chip) else { continue }
        let pin = [chip.label, chip.parent].lazy.compactMap {
          $0.flatMap { board?.pin(at: LineAddress(chip: $0, offset: offset)) }
        }.first
        // On a known board, skip the lines that reach no header, since the user cannot connect anything to them.
        guard board == nil || pin != nil else { continue }
        examination.note(
          "\(pin?.title ?? "\(chip.label) line \(offset)") is held by '\(holder)'",
          fix: "to use it, stop that program or remove that overlay")
      }
    }
  }
}
