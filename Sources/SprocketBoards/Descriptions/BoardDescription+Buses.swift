import SprocketCore

extension BoardDescription {
  mutating func readBuses(_ root: WiringTable) {
    for (name, table) in root.tables(in: "buses") { buses = buses.filter { $0.name != name } + [bus(name, table)] }
    // An included header refers to each controller by a placeholder. The board gives the controller's real name.
    for (word, entry) in root.members(of: "controllers") {
      for index in buses.indices where buses[index].controller == word {
        buses[index].controller = entry.text(like: "i2c@7e804000")
      }
    }
  }

  private func bus(_ name: String, _ table: WiringTable) -> HeaderBus {
    defer { table.rejectUnknownKeys() }
    return HeaderBus(
      name: name, kind: table.required("kind")?.text(like: "i2c") ?? "",
      controller: table["controller"]?.text(like: "i2c@7e804000"), device: table["device"]?.text(like: "/dev/i2c-1"),
      pins: Dictionary(table.members(of: "pins").map { ($0.name, position($0.entry)) }) { first, _ in first },
      channels: table["channels"]?.elements.compactMap(channel) ?? [], setup: table.setup, config: table.config)
  }

  private func channel(_ entry: WiringValue) -> HeaderBus.Channel? {
    guard let table = entry.table(like: "{ number = 0, pin = \"J8:24\" }") else { return nil }
    defer { table.rejectUnknownKeys() }
    return HeaderBus.Channel(
      number: table.required("number")?.integer(in: 0...255) ?? 0, pin: table.required("pin").map(position) ?? "",
      setup: table.setup, config: table.config)
  }

  func position(_ entry: WiringValue) -> String {
    entry.scalarText.flatMap(pin(named:))?.position ?? entry.reject("write a pin of this board") ?? ""
  }
}

extension WiringTable {
  /// The lines of `config.txt` that turn a controller on.
  var config: [String] { self["config"]?.elements.compactMap { $0.text(like: "dtparam=spi=on") } ?? [] }

  var setup: String? {
    self["setup"]?.text(like: "…") ?? (config.isEmpty ? nil : "put \(config.joined(separator: " and ")) in config.txt")
  }
}

extension BoardChoice {
  /// The header bus of some kind, such as "i2c", that a value names. If there is none, that is reported.
  public func bus(for value: WiringValue, kind: String) -> HeaderBus? {
    guard let board = board(for: value) else { return nil }
    let buses: [HeaderBus] = board.buses.filter { $0.kind == kind }
    let choices: [String] = buses.map { "\"\($0.name)\"" } + ["\"virtual\""]
    return buses.first { $0.name.folded == value.scalarText?.folded }
      ?? value.reject("on \(board.titleWithArticle), write \(choices.alternatives), or give 'device' instead")
  }
}
