import SprocketKinds

/// One `[sensors.NAME]` table: a sensor that a driver of the kernel works.
package struct SensorSpec: PartKind {
  package enum Source: Sendable {
    case oneWire(id: String)
    case channel(SensorChannel)
    /// Connected to nothing. It also stands in for a sensor that could not be read.
    case virtual
  }

  package static let section: String = "sensors"
  package static let noun: String = "sensor"
  package static let example: String = "one-wire = \"28-000000123456\""
  package static let alternativeKeys: [String] = ["one-wire", "iio", "hwmon"]

  package let name: String
  package private(set) var source: Source = .virtual
  /// The line of a 1-Wire bus that is not on its board's usual pin.
  private var line: LineAddress?
  private var oneWireSetup: String = "load a 1-Wire master, such as w1-gpio"

  package init(name: String, table: WiringTable, board: BoardChoice) {
    self.name = name
    let (oneWire, iio, hwmon): (WiringValue?, WiringValue?, WiringValue?) = (
      table["one-wire"], table["iio"], table["hwmon"]
    )
    let (channel, pin): (WiringValue?, WiringValue?) = (table["channel"], table["pin"])
    let given: [WiringValue] = [oneWire, iio, hwmon].compactMap { $0 }
    guard given.count == 1 else {
      table.error("the table must name its sensor in exactly one way", fix: "give 'one-wire', 'iio' or 'hwmon'")
      return
    }
    guard given[0].scalarText?.folded != "virtual" else { return }
    if let oneWire {
      source = Self.id(oneWire).map(Source.oneWire) ?? .virtual
      line = pin.flatMap(board.line(for:))
      oneWireSetup = Self.oneWireBus(on: board.description)?.setup ?? oneWireSetup
      channel?.error("a 1-Wire thermometer has no channels", fix: "remove 'channel'", atKey: true)
    } else {
      let found: SensorChannel? = SensorChannel(iio == nil ? .hwmon : .iio, parent: given[0], table.required("channel"))
      source = found.map(Source.channel) ?? .virtual
      pin?.error("only a 1-Wire sensor has a pin", fix: "remove 'pin'", atKey: true)
    }
  }

  package init(standingInFor name: String) {
    self.name = name
  }

  private static func id(_ value: WiringValue) -> String? {
    let digits: String = value.scalarText?.folded ?? ""
    guard digits.count == 14, digits.allSatisfy({ $0.isASCII && $0.isHexDigit }) else {
      return value.reject("write its name in /sys/bus/w1/devices, such as \"28-000000123456\"")
    }
    return "\(digits.prefix(2))-\(digits.dropFirst(2))"
  }

  private static func oneWireBus(on board: BoardDescription?) -> HeaderBus? {
    board?.buses.first { $0.kind == "one-wire" }
  }

  /// Each thermometer has a thread, since the kernel lets those with their own supply measure at once.
  package var busName: String? {
    switch source {
    case .oneWire(let id): id
    case .channel(let channel): channel.parent.lowercased()
    case .virtual: nil
    }
  }

  package func summary(on board: BoardDescription?) -> String {
    switch source {
    case .oneWire(let id): "\(id) on 1-Wire"
    case .channel(let channel): "\(channel.name) of \(channel.parent), through \(channel.system.rawValue)"
    case .virtual: "virtual"
    }
  }

  package func resources(on board: BoardDescription?) -> [Resource] {
    guard case .oneWire(let id) = source else {
      // The name of a chip on a bus tells which bus that is.
      let parent: String = busName ?? ""
      let path: String =
        parent.hasPrefix("spi")
        ? "/dev/spidev\(parent.dropFirst(3).prefix { $0 != "." })" : "/dev/i2c-\(parent.prefix { $0 != "-" })"
      return board?.buses.first { $0.device == path }?.sharedLines(on: board) ?? []
    }
    let usual: HeaderBus? = Self.oneWireBus(on: board)
    let lines: [Resource]? = line.map { line in
      let config: [String] = (usual?.config ?? []).map { "\($0),gpiopin=\(line.offset)" }
      return [Resource(line: line, as: "DQ", bus: usual?.name ?? "1-Wire").turnedOn(by: config, controller: nil)]
    }
    return (lines ?? usual?.sharedLines(on: board) ?? []) + [Resource(id, noun: "sensor")]
  }

  package func linuxTransport(for claim: Claim) -> any PartTransport { transport() }

  private func transport() -> any PartTransport {
    switch source {
    case .oneWire(let id): LinuxOneWire(id: id, setup: oneWireSetup)
    case .channel(let channel): LinuxSensorChannel(channel)
    case .virtual: VirtualTransport(takesWrites: false)
    }
  }

  package func simulatedTransport(to chip: SimulatedChip) -> any SimulatedTransport {
    SimulatedSensor(chip: chip)
  }

  /// Anyone may read these files.
  package var needs: ServiceNeeds { ServiceNeeds() }

  package static func examine(_ devices: [SensorSpec]?, _ examination: Examination) {
    guard let devices else {
      for id in LinuxOneWire.ids() { examination.ok("there is a sensor one-wire = \"\(id)\"") }
      for system in [SensorChannel.System.iio, .hwmon] {
        for (parent, folder) in system.devices() {
          let channels: [String] = system.channels(in: folder)
          guard !channels.isEmpty else { continue }
          examination.ok(
            "there is a sensor \(system.rawValue) = \"\(parent[0])\", with \(channels.joined(separator: ", "))")
        }
      }
      return
    }
    for sensor in devices where sensor.busName != nil {
      do {
        try sensor.transport().open()
        examination.ok("\(noun) '\(sensor.name)': \(sensor.summary(on: nil)) is there")
      } catch {
        examination.problem("\(noun) '\(sensor.name)': \(ExplainedFailure(error).explanation)")
      }
    }
  }
}
