import SprocketCore
import SprocketDrivers

/// One `[pins.NAME]` table, with the places that later checks point to.
struct PinTable {
  private(set) var spec: PinSpec
  let place: Place
  /// The keys that only mean something on an input, and those that only do on an output.
  let inputKeys: [Entry]
  let outputKeys: [Entry]
  let guardKeys: [Entry]
  /// The names in `interlock`.
  let partners: [(name: String, place: Place)]

  init(name: String, _ table: TableReader, board: BoardChoice) {
    place = table.owner.keyPlace
    spec = PinSpec(name: name, line: Self.line(in: table, board: board))
    spec.isActiveLow = table["active"]?.choice(["high": false, "low": true]) ?? false
    spec.bias = table["bias"]?.choice([
      "pull-up|up": .pullUp, "pull-down|down": .pullDown, "none|off|disabled": .disabled,
    ])

    let (debounce, depth) = (table["debounce"], table["queue-depth"])
    spec.debounce = debounce?.duration(upTo: .seconds(3600)) ?? .zero
    spec.queueDepth = depth?.integer(in: 2...1024) ?? spec.queueDepth
    inputKeys = [debounce, depth].compactMap { $0 }

    let (drive, safe) = (table["drive"], table["safe"])
    spec.drive =
      drive?.choice(["push-pull": .pushPull, "open-drain": .openDrain, "open-source": .openSource]) ?? .pushPull
    spec.safe = safe?.choice(["off": .off, "on": .on, "hold": .hold]) ?? .off
    outputKeys = [drive, safe].compactMap { $0 }

    let (interlock, deadTime, maxOn) = (table["interlock"], table["dead-time"], table["max-on"])
    partners =
      interlock?.elements.compactMap { entry in entry.text(like: "other-pump").map { ($0, entry.place) } } ?? []
    spec.interlock = partners.map(\.name)
    spec.deadTime = deadTime?.duration() ?? .zero
    spec.maxOn = maxOn?.duration()
    if spec.maxOn == .zero { spec.maxOn = maxOn?.reject("write a time above zero, or remove it for no limit") }
    guardKeys = [interlock, deadTime, maxOn].compactMap { $0 }
    table.rejectUnknownKeys()
  }

  private static func line(in table: TableReader, board: BoardChoice) -> LineAddress? {
    let (pin, chip, line) = (table["pin"], table["chip"], table["line"])
    switch (pin, chip, line) {
    case (let pin?, nil, nil):
      return pin.scalarText?.folded == "virtual" ? nil : board.line(for: pin)
    case (nil, let chip?, let line?):
      let (label, offset) = (label(in: chip), line.integer(in: 0...65_535))
      return label.flatMap { label in offset.map { LineAddress(chip: label, offset: $0) } }
    case (let pin?, _, _):
      table.report.error(at: pin.keyPlace, "the pin is given in two ways", fix: "keep 'pin', or 'chip' and 'line'")
    case (nil, _, _):
      table.report.error(
        at: table.owner.keyPlace, "pin \(table.owner.key.quoted) does not say which line it is",
        fix: "give 'pin', or both 'chip' and 'line'")
    }
    return nil
  }

  private static func label(in chip: Entry) -> String? {
    let text = chip.scalarText?.lowercased().lastPathPart ?? ""
    guard Int(text.hasPrefix("gpiochip") ? text.dropFirst(8) : text[...]) == nil else {
      return chip.reject("chip numbers change between kernels; write the label that 'gpiodetect' shows in brackets")
    }
    return chip.text(like: "pinctrl-rp1")
  }
}
