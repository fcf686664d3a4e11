import SprocketKinds

extension PortSpec: DeviceKind {
  package static var section: String { "ports" }
  package static var noun: String { "port" }
  package static var example: String { "device = \"/dev/ttyUSB0\"" }
  package static var alternativeKeys: [String] { ["device", "uart", "usb", "tcp"] }

  package init(standingInFor name: String) {
    self.init(name: name, device: .path(name))
  }

  package func summary(on board: BoardDescription?) -> String {
    isNetwork ? "\(device), over TCP" : "\(device), \(baud) baud"
  }

  package func resources(on board: BoardDescription?) -> [Resource] {
    guard hasDevice else { return [] }
    guard let board, let uart = uart(on: board) else { return [Resource(device.description, noun: "device")] }
    let whole = Resource(uart.device ?? uart.name, noun: "device")
    // A port that only listens, or only speaks, can spare a pin.
    let setups = [uart.setup.map { "Port \(name) is \(uart.name): \($0)." }, nil]
    return [whole]
      + zip([(uart.tx, "TX"), (uart.rx, "RX")], setups).compactMap { end, setup in
        board.pin(named: end.0).flatMap(board.address).map {
          Resource(line: $0, as: end.1, bus: uart.name, isCertain: false, setup: setup)
            .turnedOn(by: uart.config, controller: uart.controller)
        }
      }
  }

  func uart(on board: BoardDescription) -> BoardDescription.UART? {
    uart ?? board.uarts.first { $0.device.map(Device.path) == device }
  }

  package static func check(_ section: WiringSection<PortSpec>) {
    guard section.claims == nil, let board = section.board else { return }
    for (port, table) in section.devices {
      guard case .path(let path) = port.device, let caution = board.deviceCautions[path] else { continue }
      table.warning(
        "\(path) on \(board.titleWithArticle): \(caution)",
        fix: "for the header, write uart = \"\(board.uartNames.first ?? "")\"")
    }
  }

  package mutating func simulate(_ context: SimulationContext) -> SimulatedPort {
    let serial = context.host.serial as! SimulatedSerial
    let port: SimulatedPort
    switch device {
    case .path(let path):
      port = serial.addPort(path: path)
    case .uart(let uart):
      port = serial.addPort(path: uart.description)
    case .tcp(let address):
      port = serial.addPort(path: address.description)
      port.refusalOfControl = address.refusal
    case .usb(var identity):
      // A loose identity must not also match the stand-in of another port.
      identity.path = "simulated-\(serial.portCount)"
      device = .usb(identity)
      port = serial.addPort(path: "/dev/ttyUSB\(serial.portCount)", identity: identity)
    }
    port.echoes = echoes
    port.onSignal = { [report = context.report] signal in
      switch signal {
      case .bytes(let bytes): report(transmitted: bytes)
      case .lineBreak(let isOn): report(isOn ? "break begins" : "break ends")
      case .baud(let baud): report("\(baud) baud")
      case .modemLines(let lines):
        report("DTR \(lines.contains(.dtr) ? "on" : "off"), RTS \(lines.contains(.rts) ? "on" : "off")")
      }
    }
    return port
  }
}
