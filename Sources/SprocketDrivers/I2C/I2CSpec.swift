import SprocketKinds

/// One `[i2c.NAME]` table: a chip at an address on a bus.
package struct I2CSpec: PartKind {
  package static let section: String = "i2c"
  package static let noun: String = "I²C chip"
  package static let example: String = "bus = \"i2c1\" and address = 0x44"
  package static let alternativeKeys: [String] = ["bus", "device"]
  /// The rest are reserved.
  static let addresses: ClosedRange<Int> = 0x08...0x77

  package let name: String
  package let bus: I2CBus
  /// Nil on a virtual bus, or if it could not be read.
  package let address: Int?

  package init(name: String, table: WiringTable, board: BoardChoice) {
    self.name = name
    bus = I2CBus(BusPlace(table, kind: Self.section, examplePath: "/dev/i2c-1", board: board))
    address = (bus.name == nil ? table["address"] : table.required("address")).flatMap(Self.address)
  }

  package init(standingInFor name: String) {
    (self.name, bus, address) = (name, I2CBus(.virtual), nil)
  }

  private static func address(_ value: WiringValue) -> Int? {
    let text: String = (value.isText ? value.scalarText ?? "" : value.sourceText).lowercased().filter {
      !$0.isWhitespace && $0 != "_"
    }
    guard text.hasPrefix("0x"), let number = UInt16(text.dropFirst(2), radix: 16).map(Int.init) else {
      let meant: [Int] = [Int(text, radix: 16), Int(text)].compactMap { $0 }.filter(addresses.contains)
      guard let first = meant.first else { return value.reject("write it in hexadecimal, such as 0x44") }
      let other: String = meant.last.flatMap { $0 == first ? nil : ", or \($0.asAddress) if you meant decimal" } ?? ""
      value.error(
        "address \(text) is ambiguous, since i2cdetect prints hexadecimal", fix: "write \(first.asAddress)\(other)")
      return nil
    }
    if addresses.contains(number) { return number }
    if number > addresses.upperBound, addresses.contains(number >> 1) {
      value.error(
        "\(number.asAddress) is an 8-bit address, which has the bit for reading or writing in it",
        fix: "write \((number >> 1).asAddress)")
    } else {
      value.error("no chip can have the address \(number.asAddress)", fix: "write 0x08 to 0x77")
    }
    return nil
  }

  package var busName: String? { bus.name }

  package func summary(on board: BoardDescription?) -> String {
    bus.name.map { "\(address?.asAddress ?? "?") on \($0)" } ?? "virtual"
  }

  package func resources(on board: BoardDescription?) -> [Resource] { bus.resources(of: address, on: board) }

  package func linuxTransport(for claim: Claim) throws -> any PartTransport {
    guard bus.name != nil, let address else { return VirtualTransport(takesWrites: false) }
    guard drivesLoad(for: claim) else { return LinuxI2C(bus, address: address) }
    // The safe actions are prepared for the device node as it is now. So keep that path, and do not look it up again.
    do {
      return LinuxI2C(I2CBus(.path(try bus.path())), address: address)
    } catch {
      throw refusalToStart(error)
    }
  }

  package func simulatedTransport(to chip: SimulatedChip) -> any SimulatedTransport {
    SimulatedI2C(chip: chip)
  }

  package func safeActions(for claim: Claim, on host: DeviceHost) -> [SafeAction] {
    if host.isSimulated { return claim.safeWrites.map { .write($0, to: name) } }
    guard drivesLoad(for: claim), let address, let path = try? bus.path() else { return [] }
    return claim.safeWrites.map { SMBusCall.safeAction(writing: $0, to: address, on: path) }
  }

  package var needs: ServiceNeeds {
    var needs: ServiceNeeds = ServiceNeeds()
    guard bus.name != nil else { return needs }
    (needs.deviceClasses, needs.groups, needs.modules) = (["char-i2c"], ["i2c"], ["i2c_dev"])
    needs.udevRules["i2c-dev"] = ["GROUP=\"i2c\", MODE=\"0660\""]
    return needs
  }

  package static func examine(_ devices: [I2CSpec]?, _ examination: Examination) {
    guard let devices else {
      for header in examination.board?.buses ?? [] where header.kind == section {
        let bus: I2CBus = I2CBus(.header(header))
        if bus.number != nil { examination.check(header.name, usualGroup: "i2c", locate: bus.presentPath) }
      }
      return
    }
    for chip in devices where chip.bus.name != nil {
      examination.check("\(noun) '\(chip.name)'", usualGroup: "i2c") {
        if let address = chip.address, chip.bus.driver(at: address) != nil { throw chip.bus.refusal(at: address) }
        return try chip.bus.presentPath()
      }
    }
  }
}

extension Int {
  package var asAddress: String { "0x" + padded(to: 2, radix: 16) }
}
