import SprocketKinds

/// One `[pwm.NAME]` table: a channel of a PWM controller.
package struct PWMSpec: PartKind {
  package static let section: String = "pwm"
  package static let noun: String = "PWM channel"
  package static let example: String = "pin = \"GPIO18\" and frequency = \"25kHz\""
  package static let alternativeKeys: [String] = ["pin", "chip"]

  package let name: String
  /// The controller's name. Nil if the channel is virtual, or could not be read.
  private(set) var chip: String?
  private(set) var channel: Int = 0
  private var header: (bus: HeaderBus, channel: HeaderBus.Channel)?
  /// In nanoseconds. With no wiring file it is a servo's, which suits every part.
  private(set) var period: Int64 = 20_000_000
  private(set) var safeDuty: Double = 0
  private var isActiveLow: Bool = false

  package init(name: String, table: WiringTable, board: BoardChoice) {
    self.name = name
    switch (table["pin"], table["chip"], table["channel"]) {
    case (let pin?, nil, _) where pin.scalarText?.folded == "virtual": break
    case (let pin?, nil, let number): read(pin, number, on: board)
    case (nil, let parent?, let number?):
      channel = number.integer(in: 0...255) ?? 0
      chip =
        parent.scalarText?.folded.lastPathPart.hasPrefix("pwmchip") == true
        ? parent.reject("chip numbers change between kernels; write its parent, which 'sprocket doctor' shows")
        : parent.text(like: "fe20c000.pwm")
    default:
      table.error("the table must name its channel in exactly one way", fix: "give 'pin', or both 'chip' and 'channel'")
    }
    period = Int64((1e9 / (table["frequency"]?.hertz(in: 0.25...100e6) ?? 1000)).rounded())
    safeDuty = table["safe"].flatMap(Self.duty) ?? 0
    isActiveLow = table["active"]?.choice(["high": false, "low": true]) ?? false
  }

  package init(standingInFor name: String) {
    self.name = name
  }

  private mutating func read(_ pin: WiringValue, _ number: WiringValue?, on choice: BoardChoice) {
    guard let line = choice.line(for: pin), let board = choice.description, let found = board.pin(at: line) else {
      return
    }
    let all: [(bus: HeaderBus, channel: HeaderBus.Channel)] = board.buses.filter { $0.kind == Self.section }.flatMap {
      bus in bus.channels.map { (bus, $0) }
    }
    guard let match = all.first(where: { $0.channel.pin == found.position }) else {
      let others: [String] = all.compactMap { board.pin(named: $0.channel.pin)?.title }
      return pin.error(
        "\(name.quoted) is on \(found.title), which has no hardware PWM on \(board.titleWithArticle)",
        fix: others.isEmpty ? "give 'chip' and 'channel' instead" : "use \(others.alternatives)")
    }
    (header, chip, channel) = (match, match.bus.controller, match.channel.number)
    if let number, number.anyInteger != Int64(channel) {
      number.error("\(found.title) is channel \(channel)", fix: "remove 'channel', which the pin decides")
    }
  }

  private static func duty(_ value: WiringValue) -> Double? {
    let text: String = (value.scalarText ?? "").lowercased().filter { !$0.isWhitespace }
    if text == "off" || text == "on" { return text == "on" ? 1 : 0 }
    guard text.hasSuffix("%"), let percent = Double(text.dropLast()), (0...100).contains(percent) else {
      return value.reject("write \"off\", \"on\", or a duty such as \"40%\"")
    }
    return percent / 100
  }

  /// The time for which the pin is high. Inverting here works on controllers that have no polarity of their own.
  func nanoseconds(for duty: Double) -> Int64 {
    let on: Int64 = Int64((Double(period) * duty).rounded())
    return isActiveLow ? period - on : on
  }

  package var busName: String? { chip?.lowercased() }

  package func drivesLoad(for claim: Claim) -> Bool { true }

  package func summary(on board: BoardDescription?) -> String {
    guard let chip else { return "virtual" }
    let pin: String = header.flatMap { board?.pin(named: $0.channel.pin) }.map { "\($0.title), " } ?? ""
    return "\(pin)channel \(channel) of \(chip), \((1e9 / Double(period)).asHertz)"
  }

  package func resources(on board: BoardDescription?) -> [Resource] {
    guard let busName else { return [] }
    let line: Resource? = header.flatMap { header in
      board?.line(at: header.channel.pin).map {
        Resource(line: $0, as: "OUT", setup: header.bus.sentence(for: header.channel))
          .turnedOn(by: header.channel.config, controller: chip)
      }
    }
    return (line.map { [$0] } ?? []) + [Resource("channel \(channel) of \(busName)", noun: "channel")]
  }

  /// The folder of its `pwmchipN` on this boot.
  func chipFolder() throws -> String {
    let chips: [String] = Sysfs.entries(of: "class/pwm", startingWith: "pwmchip").map(\.path)
    guard let folder = chips.first(where: { Sysfs.device(at: $0 + "/device", isCalled: chip ?? "") }) else {
      let others: [String] = chips.compactMap { Sysfs.names(of: $0 + "/device").first?.quoted }
      throw PartFailure.unavailable.because(
        header.map { $0.bus.absence(of: $0.channel) }
          ?? "there is no PWM chip \((chip ?? "").quoted); load its overlay or module"
          + (others.isEmpty ? "" : ", or write \(others.alternatives)"))
    }
    if let count = SysfsFile.line(at: folder + "/npwm").flatMap({ Int($0) }), channel >= count {
      throw PartFailure.unavailable.because("its chip has \(count) channels; give a channel from 0 to \(count - 1)")
    }
    return folder
  }

  /// A chip that is missing refuses the start, since the safe actions need its path.
  package func linuxTransport(for claim: Claim) throws -> any PartTransport {
    guard chip != nil else { return VirtualTransport(takesWrites: true) }
    do { return try LinuxPWM(self) } catch {
      throw refusalToStart(error)
    }
  }

  package func simulatedTransport(to chip: SimulatedChip) -> any SimulatedTransport {
    SimulatedPWM(self, chip: chip)
  }

  /// The channel stays enabled, since the level of one that is disabled is not defined.
  package func safeActions(for claim: Claim, on host: DeviceHost) -> [SafeAction] {
    if host.isSimulated { return [.write([], to: name)] }
    guard chip != nil, let folder = try? chipFolder() else { return [] }
    let duty: Int64 = nanoseconds(for: safeDuty)
    let settings: [(file: String, value: Int64)] =
      duty == 0 ? [("duty_cycle", 0)] : [("period", period), ("duty_cycle", duty), ("enable", 1)]
    return settings.map { .write(Array("\($0.value)\n".utf8), to: "\(folder)/pwm\(channel)/\($0.file)").unlessAbsent }
  }

  /// An export is a "change" of the chip, so the rule cannot be for "add" alone.
  package var needs: ServiceNeeds {
    var needs: ServiceNeeds = ServiceNeeds()
    guard chip != nil else { return needs }
    (needs.groups, needs.writablePaths) = (["gpio"], ["/sys/devices"])
    needs.udevRules["pwm"] = [
      "ACTION!=\"remove\", RUN+=\"/bin/chgrp -R gpio /sys%p\", RUN+=\"/bin/chmod -R g=u /sys%p\""
    ]
    return needs
  }

  package static func examine(_ devices: [PWMSpec]?, _ examination: Examination) {
    guard let devices else {
      for (name, path) in Sysfs.entries(of: "class/pwm", startingWith: "pwmchip") {
        let (parent, count): (String?, String?) = (
          Sysfs.names(of: path + "/device").first, SysfsFile.line(at: path + "/npwm")
        )
        examination.ok("\(name) is chip = \"\(parent ?? "?")\", with \(count ?? "?") channels")
      }
      return
    }
    for device in devices where device.chip != nil {
      let title: String = "\(noun) '\(device.name)'"
      do {
        let folder: String = try device.chipFolder()
        try LinuxPWM.checkMayWrite(folder + "/export")
        examination.ok("\(title): \(folder) can be used")
        // Every write succeeds on a controller that is routed to other pins.
        guard let channel = device.header?.channel, let setup = channel.setup else { continue }
        let lines: [Int] = DeviceTree.lines(routedTo: folder + "/device")
        if lines.isEmpty {
          examination.note(
            "\(title): Linux cannot tell whether it reaches its pin", fix: "if the pin does not move, \(setup)")
        } else if let line = examination.board?.line(at: channel.pin), !lines.contains(line.offset) {
          examination.problem("\(title): its controller is routed to other pins", fix: "\(setup), and reboot")
        }
      } catch {
        examination.obstacle("\(title): \(ExplainedFailure(error).explanation)")
      }
    }
  }
}

extension PWMSpec {
  /// The failure of a channel that does not read back as it was set.
  static var wasChanged: any Error {
    PartFailure.wasReset.because("its channel has lost its settings; see whether another program uses it")
  }
}
