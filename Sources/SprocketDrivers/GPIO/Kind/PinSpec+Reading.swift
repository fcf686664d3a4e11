import SprocketKinds

extension PinSpec {
  package init(name: String, table: WiringTable, board: BoardChoice) {
    func names(_ key: String, like example: String) -> [String] {
      table[key]?.elements.compactMap { $0.text(like: example) } ?? []
    }
    self.init(name: name, line: Self.line(of: name, in: table, board: board))
    isActiveLow = table["active"]?.choice(["high": false, "low": true]) ?? false
    bias = table["bias"]?.choice(["pull-up|up": .pullUp, "pull-down|down": .pullDown, "none|off|disabled": .disabled])
    debounce = table["debounce"]?.duration(upTo: .seconds(3600)) ?? .zero
    stretch = table["stretch"]?.duration(upTo: .seconds(3600)) ?? .zero
    poll = table["poll"]?.duration(upTo: .seconds(3600))
    if let interval = poll, interval < .milliseconds(1) { poll = table["poll"]?.reject("write 1ms or more") }
    queueDepth = table["queue-depth"]?.integer(in: 2...1024) ?? queueDepth
    drive =
      table["drive"]?.choice(["push-pull": .pushPull, "open-drain": .openDrain, "open-source": .openSource])
      ?? .pushPull
    safe = table["safe"]?.choice(["off": .off, "on": .on, "hold": .hold]) ?? .off

    interlock = names("interlock", like: "other-pump")
    deadTime = table["dead-time"]?.duration() ?? .zero
    maxOn = table["max-on"]?.duration()
    if maxOn == .zero { maxOn = table["max-on"]?.reject("write a time above zero, or remove it for no limit") }
    minOff = table["min-off"]?.duration() ?? .zero
    // These would otherwise be taken for slips, and 'min-off' offered in the place of 'min-on'.
    for key in table.members.map(\.key) where ["minon", "maxoff"].contains(key.folded) {
      table[key]?.error(
        "there is no guard \(key.quoted), because a guard never holds an output on",
        fix: "remove it, and keep that time in the app, with a Deadline", atKey: true)
    }
    requires = names("requires", like: "valve")
    offWhen = names("off-when", like: "limit")
    if let value = table["requires"], value.elements.isEmpty {
      value.error("\(name.quoted) requires one of no pins, so it can never be on", fix: "name a pin, or remove it")
    }
  }

  private static func line(of name: String, in table: WiringTable, board: BoardChoice) -> LineAddress? {
    let (pin, chip, line) = (table["pin"], table["chip"], table["line"])
    switch (pin, chip, line) {
    case (let pin?, nil, nil):
      return pin.scalarText?.folded == "virtual" ? nil : board.line(for: pin)
    case (nil, let chip?, let line?):
      let (label, offset) = (label(in: chip), line.integer(in: 0...65_535))
      return label.flatMap { label in offset.map { LineAddress(chip: label, offset: $0) } }
    case (let pin?, _, _):
      pin.error("the pin is given in two ways", fix: "keep 'pin', or 'chip' and 'line'", atKey: true)
    case (nil, _, _):
      table.error(
        "pin \(name.quoted) does not say which line it is",
        fix: "give 'pin', or both 'chip' and 'line'")
    }
    return nil
  }

  private static func label(in chip: WiringValue) -> String? {
    let text = chip.scalarText?.lowercased().lastPathPart ?? ""
    guard Int(text.hasPrefix("gpiochip") ? text.dropFirst(8) : text[...]) == nil else {
      return chip.reject("chip numbers change between kernels; write the label that 'gpiodetect' shows in brackets")
    }
    return chip.text(like: "pinctrl-rp1")
  }
}
