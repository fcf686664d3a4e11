import SprocketKinds

/// One `[spi.NAME]` table: a chip on one select of a bus.
package struct SPISpec: PartKind {
  package static let section: String = "spi"
  package static let noun: String = "SPI chip"
  package static let example: String = "bus = \"spi0\" and select = 0"
  package static let alternativeKeys: [String] = ["bus", "device"]

  package let name: String
  private var place: BusPlace = .virtual
  private var select: Int = 0
  private(set) var hertz: Int = 1_000_000
  private(set) var mode: Int = 0

  package init(name: String, table: WiringTable, board: BoardChoice) {
    self.name = name
    place = BusPlace(table, kind: Self.section, examplePath: "/dev/spidev0.0", board: board)
    hertz = table["speed"]?.hertz(in: 1e3...250e6).map { Int($0.rounded()) } ?? hertz
    mode = table["mode"]?.integer(in: 0...3) ?? mode
    readSelect(table["select"])
  }

  package init(standingInFor name: String) {
    self.name = name
  }

  private mutating func readSelect(_ value: WiringValue?) {
    let given: Int? = value?.integer(in: 0...255)
    switch place {
    case .header(let bus):
      select = given ?? bus.channels.first?.number ?? 0
      guard !bus.channels.contains(where: { $0.number == select }) else { return }
      place =
        value?.reject("write \(bus.channels.map { "\($0.number)" }.alternatives), which \(bus.name) has") ?? .virtual
    case .path(let path):
      select = path.split(separator: ".").last.flatMap { Int($0) } ?? given ?? 0
      if let given, given != select { place = value?.reject("remove it; the path already says \(select)") ?? .virtual }
    case .virtual: break
    }
  }

  package var busName: String? {
    switch place {
    case .header(let bus): bus.name
    case .path(let path): path.hasSuffix(".\(select)") ? String(path.dropLast(".\(select)".count)) : path
    case .virtual: nil
    }
  }

  package func summary(on board: BoardDescription?) -> String {
    busName.map { "select \(select) of \($0), \(Double(hertz).asHertz), mode \(mode)" } ?? "virtual"
  }

  package func resources(on board: BoardDescription?) -> [Resource] {
    guard let busName else { return [] }
    let header: HeaderBus? = board?.buses.first { $0.name == busName || $0.device == busName }
    // The kernel usually holds the bus's other select pins too, except higher ones that need a setup of their own.
    let selects: [Resource] = (header?.channels ?? []).filter { $0.number <= select || $0.setup == nil }.compactMap {
      channel in
      board?.line(at: channel.pin).map {
        Resource(
          line: $0, as: "CS\(channel.number)", bus: header?.name, isCertain: channel.number == select,
          setup: channel.number == select ? header?.sentence(for: channel) : nil
        ).turnedOn(by: channel.number == select ? channel.config : [], controller: header?.controller)
      }
    }
    return (header?.sharedLines(on: board) ?? []) + selects
      + [Resource("select \(select) of \(header?.name ?? busName)", noun: "select")]
  }

  /// Where its node is on this boot.
  func path() throws -> String {
    if case .path(let path) = place { return path }
    guard case .header(let bus) = place else { throw PartFailure.noAnswer }
    let controller: String? = Sysfs.entries(of: "class/spi_master", startingWith: "spi")
      .first { Sysfs.device(at: $0.path + "/device", isCalled: bus.controller ?? "") }?.name
    guard let controller else {
      throw PartFailure.unavailable.because(bus.absence(of: bus.channels.first { $0.number == select }))
    }
    return "/dev/spidev\(controller.dropFirst(3)).\(select)"
  }

  func presentPath() throws -> String {
    let path: String = try path()
    guard Paths.resolve(path) == nil else { return path }
    let folder: String = "/sys/bus/spi/devices/spi\(path.lastPathPart.dropFirst("spidev".count))"
    var fix: String = "turn the bus on (on a Pi, with dtparam=spi=on in config.txt), and load spidev"
    if case .header(let bus) = place { fix = bus.channels.first { $0.number == select }?.setup ?? bus.setup ?? fix }
    if let driver = Paths.resolve(folder + "/driver") {
      fix =
        "the kernel's driver '\(driver.lastPathPart)' has the chip, so remove its overlay, or read it in [sensors.NAME]"
    }
    throw PartFailure.unavailable.because("\(path) is not there; \(fix)")
  }

  package func linuxTransport(for claim: Claim) throws -> any PartTransport {
    guard busName != nil else { return VirtualTransport(takesWrites: false) }
    guard drivesLoad(for: claim) else { return LinuxSPI(self) }
    // The safe actions are prepared for the device node as it is now. So keep that path, and do not look it up again.
    var fixed: SPISpec = self
    do { fixed.place = .path(try path()) } catch {
      throw refusalToStart(error)
    }
    return LinuxSPI(fixed)
  }

  package func simulatedTransport(to chip: SimulatedChip) -> any SimulatedTransport {
    SimulatedSPI(chip: chip, hertz: hertz)
  }

  package func safeActions(for claim: Claim, on host: DeviceHost) -> [SafeAction] {
    if host.isSimulated { return claim.safeWrites.map { .write($0, to: name) } }
    guard drivesLoad(for: claim), let path = try? path() else { return [] }
    return claim.safeWrites.map { LinuxSPI.safeAction(writing: $0, to: path, hertz: hertz) }
  }

  package var needs: ServiceNeeds {
    var needs: ServiceNeeds = ServiceNeeds()
    guard busName != nil else { return needs }
    (needs.deviceClasses, needs.groups, needs.modules) = (["char-spi"], ["spi"], ["spidev"])
    needs.udevRules["spidev"] = ["GROUP=\"spi\", MODE=\"0660\""]
    return needs
  }

  package static func examine(_ devices: [SPISpec]?, _ examination: Examination) {
    guard let devices else {
      for node in Paths.entries(of: "/dev") where node.hasPrefix("spidev") {
        examination.check("SPI", usualGroup: "spi") { "/dev/\(node)" }
      }
      return
    }
    for chip in devices where chip.busName != nil {
      examination.check("\(noun) '\(chip.name)'", usualGroup: "spi", locate: chip.presentPath)
    }
  }
}
