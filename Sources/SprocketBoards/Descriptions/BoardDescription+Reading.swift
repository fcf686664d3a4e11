import SprocketCore

extension BoardDescription {
  package static let format: Int = 1
  /// Keys that only a board description has. They tell one apart from a wiring file.
  package static let distinguishingKeys: [String] = ["include", "headers", "chips"]

  /// Reads a description. Its fault lists every mistake.
  package init(name: String, source: SourceFile) throws {
    try self.init(name: name, source: source, isIncluded: false)
  }

  private init(name: String, source: SourceFile, isIncluded: Bool) throws {
    self.name = name
    let report = Report(source)
    if let root = WiringTable(rootOf: report, format: Self.format) {
      try read(root)
      if !isIncluded, !report.hasErrors { checkIsWhole(report) }
    }
    if report.hasErrors { throw Fault(.configuration, report.text) }
  }

  private mutating func read(_ root: WiringTable) throws {
    guard root.has(anyOf: Self.distinguishingKeys) || !root.has(anyOf: ["pins", "ports"]) else {
      return root.report.error(
        at: nil, "this is a wiring file, and not the description of a board",
        fix: "name a board; 'sprocket pinout' takes a wiring file after --wiring")
    }
    if let entry = root["include"], let other = entry.text(like: "headers/raspberry-pi") { try include(other, entry) }
    func texts(_ key: String) -> [String] { root[key]?.elements.compactMap { $0.text(like: "…") } ?? [] }
    title = root["title"]?.text(like: "My board") ?? name
    compatible = texts("compatible")
    sources += texts("sources")
    unverified += texts("unverified")
    hasRun = root["has-run"]?.text(like: "…")
    systems = root["systems"]?.text(like: "…") ?? systems
    if root["config-filters"] != nil { configFilters = texts("config-filters") }
    overlays = root["overlays"]?.text(like: "…") ?? overlays
    ignoresBias = root["ignores-bias"]?.flag() ?? ignoresBias
    outputCaution = root["output-caution"]?.text(like: "…") ?? outputCaution
    for (key, entry) in root.members(of: "chips") { chips[key] = entry.text(like: "pinctrl-rp1") }
    for (key, entry) in root.members(of: "devices") { deviceCautions[key] = entry.text(like: "…") }
    for (header, table) in root.tables(in: "headers") {
      pins = pins.filter { $0.header != header } + Self.pins(of: header, table)
    }
    indexNames()
    for (key, entry) in root.members(of: "functions") {
      guard let index = indexOfName[PinName(key)] else {
        root.report.error(at: entry.keyPlace, "there is no pin \(key.quoted)", fix: "write a position such as \"J8:8\"")
        continue
      }
      pins[index].function = entry.text(like: "uart0_tx")
    }
    for (key, table) in root.tables(in: "uarts") { uarts = uarts.filter { $0.name != key } + [uart(key, table)] }
    if let entry = root["header-uart"] {
      headerUARTs = entry.elements.compactMap { value in
        uarts.first { $0.name == value.scalarText }?.name ?? value.reject("write the name of a [uarts.NAME] table")
      }
    }
    for (key, entry) in root.members(of: "wiringpi") {
      if let number = Int(key) ?? entry.reject("give it a number for a key") { wiringPi[number] = position(entry) }
    }
    readBuses(root)
    root.rejectUnknownKeys()
  }

  /// Only a built-in file can be included, so there can be no cycle.
  private mutating func include(_ other: String, _ entry: WiringValue) throws {
    guard let text = compiledBoards[other.lowercased()] else {
      return entry.reject("write \(compiledBoards.keys.sorted().alternatives)") ?? ()
    }
    self = try BoardDescription(
      name: name, source: SourceFile(path: "boards/\(other).toml", text: text), isIncluded: true)
  }

  private static func pins(of header: String, _ table: WiringTable) -> [Pin] {
    let pins: [Pin] = table.named().compactMap { key, entry in
      guard let number = Int(key), (1...table.members.count).contains(number), String(number) == key else {
        table.report.error(
          at: entry.keyPlace, "\(key.quoted) is not one of this header's pins", fix: "number them from 1, with no gap")
        return nil
      }
      return entry.table(like: "\(key) = { name = \"GPIO2\", chip = \"soc\", line = 2 }").map {
        pin(number, of: header, $0)
      }
    }
    return pins.sorted { $0.number < $1.number }
  }

  private static func pin(_ number: Int, of header: String, _ table: WiringTable) -> Pin {
    var pin = Pin(header: header, number: number)
    pin.kind = table["kind"]?.choice(["gpio": .gpio, "power": .power, "ground": .ground, "other": .other]) ?? .gpio
    pin.names = table["name"]?.elements.compactMap { $0.text(like: "GPIO2") } ?? []
    pin.function = table["function"]?.text(like: "i2c1_sda")
    pin.fixedBias = table["fixed-bias"]?.choice(["pull-up": .pullUp, "pull-down": .pullDown])
    pin.caution = table["caution"]?.text(like: "the eMMC uses it")
    if pin.kind == .gpio {
      let (chip, offset) = (table.required("chip")?.text(like: "soc"), table.required("line")?.integer(in: 0...65_535))
      if let chip, let offset { pin.line = LineAddress(chip: chip, offset: offset) }
    }
    table.rejectUnknownKeys()
    return pin
  }

  private func uart(_ name: String, _ table: WiringTable) -> UART {
    defer { table.rejectUnknownKeys() }
    return UART(
      name: name, controller: table["controller"]?.text(like: "serial@7e201000"),
      device: table["device"]?.text(like: "/dev/ttyS1"), tx: table.required("tx").map(position) ?? "",
      rx: table.required("rx").map(position) ?? "", hasParity: table["has-parity"]?.flag() ?? true, setup: table.setup,
      config: table.config)
  }

  private func checkIsWhole(_ report: Report) {
    if pins.isEmpty { report.error(at: nil, "it describes no pins", fix: "add a [headers.NAME] table") }
    var (lines, names): ([LineAddress: String], [PinName: String]) = ([:], [:])
    for pin in pins where pin.kind == .gpio {
      guard let address = address(of: pin) else {
        report.error(at: nil, "\(pin.position) is on chip \((pin.line?.chip ?? "").quoted)", fix: "add that to [chips]")
        continue
      }
      if let other = lines.updateValue(pin.position, forKey: address) {
        report.error(at: nil, "\(other) and \(pin.position) are both \(address)", fix: "correct one of them")
      }
      for name in spellings(of: pin) {
        guard let other = names.updateValue(pin.position, forKey: PinName(name)), other != pin.position else {
          continue
        }
        report.error(at: nil, "\(other) and \(pin.position) are both called \(name.quoted)", fix: "rename one of them")
      }
    }
  }
}
