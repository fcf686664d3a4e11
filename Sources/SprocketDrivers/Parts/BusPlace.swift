import SprocketKinds

/// Where a table's `bus` or `device` says that a bus is.
package enum BusPlace: Sendable {
  case header(HeaderBus)
  case path(String)
  /// Connected to nothing. It also stands in for a bus that could not be read.
  case virtual

  init(_ table: WiringTable, kind: String, examplePath: String, board: BoardChoice) {
    switch (table["bus"], table["device"]) {
    case (let bus?, nil) where bus.scalarText?.folded == "virtual": self = .virtual
    case (let bus?, nil) where bus.scalarText?.hasPrefix("/") == true:
      self = bus.reject("give a path as 'device' instead") ?? .virtual
    case (let bus?, nil): self = board.bus(for: bus, kind: kind).map(BusPlace.header) ?? .virtual
    case (nil, let device?) where device.scalarText?.folded == "virtual": self = .virtual
    case (nil, let device?):
      self =
        device.scalarText.flatMap(Self.node) ?? device.reject("write a path such as \"\(examplePath)\"")
        ?? .virtual
    default:
      table.error("the table must name its bus in exactly one way", fix: "give 'bus', or device = \"\(examplePath)\"")
      self = .virtual
    }
  }

  /// The kernel's own names are all in lower case, so they are taken however they are spelt.
  static func node(spelt text: String) -> BusPlace? {
    let name: Substring = text.folded.dropFirst(text.folded.hasPrefix("/dev/") ? 5 : 0)
    if name.hasPrefix("i2c"), let number = UInt(name.dropFirst(3)) { return .path("/dev/i2c-\(number)") }
    if name.hasPrefix("spidev"), name.dropFirst(6).allSatisfy({ $0.isNumber || $0 == "." }) {
      return .path("/dev/\(name)")
    }
    return text.hasPrefix("/") && text.printable == text ? .path(text) : nil
  }
}

extension HeaderBus {
  /// The lines that all its devices share.
  func sharedLines(on board: BoardDescription?) -> [Resource] {
    pins.sorted { $0.key < $1.key }.compactMap { signal, position in
      board?.line(at: position).map {
        Resource(line: $0, as: signal, bus: name, setup: sentence(for: nil)).turnedOn(
          by: config, controller: controller)
      }
    }
  }

  /// What it takes to turn it on, for `sprocket pinout`.
  func sentence(for channel: Channel?) -> String? { (channel?.setup ?? setup).map { "For \(name), \($0)." } }

  /// The cause and the fix, when it cannot be found.
  func absence(of channel: Channel? = nil) -> String {
    "\(name) is not turned on; \(channel?.setup ?? setup ?? "enable it in the device tree"), and reboot"
  }
}

extension BoardDescription {
  func line(at position: String) -> LineAddress? { pin(named: position).flatMap(address(of:)) }
}

extension Examination {
  /// Reports whether a device's node could be opened, without opening it.
  func check(_ title: String, usualGroup: String, locate: () throws -> String) {
    do {
      let path: String = try locate()
      if let error = Paths.obstacle(toUsing: path) {
        problem("\(title): \(Paths.explain(error, opening: path, usualGroup: usualGroup))")
      } else {
        ok("\(title): \(path) can be used")
      }
    } catch {
      problem("\(title): \(ExplainedFailure(error).explanation)")
    }
  }
}
