import SprocketCore
import SprocketDrivers

/// Simulated hardware built to fit a plan, with its pins and ports under the app's names and in logical levels.
package final class SimulatedBoard {
  /// Something that happened at a pin or a port.
  package struct Traffic: Equatable {
    package enum Kind: Equatable {
      case input(isOn: Bool)
      case output(isOn: Bool)
      /// The peer sent these bytes to the app.
      case received([UInt8])
      case transmitted(SimulatedPort.Signal)
      case plugged(Bool)
    }

    package let time: Instant
    package let name: String
    package let kind: Kind
  }

  package struct Pin {
    package let name: String
    package let isInput: Bool
    package let spec: PinSpec
    package let line: SimulatedLine

    /// An output that nothing drives is off.
    package var isOn: Bool { (isInput ? line.isHigh : line.written ?? spec.isActiveLow) != spec.isActiveLow }
  }

  package struct Port {
    package let name: String
    package let device: SimulatedPort
  }

  private static let virtualChip: String = "virtual pins"

  package let poller: SimulatedPoller
  package let gpio: SimulatedGPIO
  package let serial: SimulatedSerial
  package let clock: SimulatedClock
  package let disk: SimulatedDisk
  package let service: SimulatedService = SimulatedService()
  /// The plan, with each virtual pin on a line, so that it can be pressed and watched.
  package private(set) var plan: HardwarePlan
  package private(set) var pins: [Pin] = []
  package private(set) var ports: [Port] = []
  private var observers: [(Traffic) -> Void] = []

  package init(
    plan: HardwarePlan, claims: [Claim], poller: SimulatedPoller, behaviour: SimulatedGPIO.Behaviour = .init(),
    disk: SimulatedDisk = SimulatedDisk()
  ) {
    self.disk = disk
    self.poller = poller
    self.plan = plan
    gpio = SimulatedGPIO(poller: poller, behaviour: behaviour)
    serial = SimulatedSerial(poller: poller)
    clock = SimulatedClock(poller: poller)
    for index in plan.pins.indices where plan.pins[index].line == nil {
      self.plan.pins[index].line = LineAddress(chip: Self.virtualChip, offset: index)
    }
    for claim in claims {
      if claim.kind == .port { addPort(claim.name) } else { addPin(claim.name, isInput: claim.kind == .input) }
    }
  }

  package var hardware: Hardware {
    var hardware = Hardware(gpio: gpio, serial: serial, clock: clock, state: disk)
    hardware.service = service
    return hardware
  }

  package func observe(_ observer: @escaping (Traffic) -> Void) {
    observers.append(observer)
  }

  // MARK: Finding by name

  package func pin(_ name: String) throws -> Pin { try find(name, in: pins, by: \.name, what: "pin") }
  package func port(_ name: String) throws -> Port { try find(name, in: ports, by: \.name, what: "port") }
  package func input(_ name: String) throws -> Pin {
    try find(name, in: pins.filter(\.isInput), by: \.name, what: "input")
  }

  private func find<Item>(_ name: String, in items: [Item], by nameOf: (Item) -> String, what: String) throws -> Item {
    if let item = items.first(where: { nameOf($0).isSameName(as: name) }) { return item }
    let known = items.isEmpty ? "it has none" : "it has \(items.map { "'\(nameOf($0))'" }.joined(separator: ", "))"
    throw Fault(.other, "the app has no \(what) called '\(name.printable)'; \(known)")
  }

  // MARK: Acting from outside

  package func set(_ input: Pin, to isOn: Bool) {
    guard input.isOn != isOn else { return }
    input.line.drive(high: isOn != input.spec.isActiveLow)
    record(input.name, .input(isOn: isOn))
  }

  package func send(_ bytes: [UInt8], to port: Port) {
    guard port.device.isPlugged else { return }
    port.device.send(bytes)
    record(port.name, .received(bytes))
  }

  package func set(_ port: Port, plugged: Bool) {
    guard port.device.isPlugged != plugged else { return }
    if plugged { port.device.plug() } else { port.device.unplug() }
    record(port.name, .plugged(plugged))
  }

  // MARK: Building

  private func addPin(_ name: String, isInput: Bool) {
    guard let spec = plan.pin(named: name), let address = spec.line else { return }
    let chip = gpio.chip(labelled: address.chip) ?? gpio.addChip(label: address.chip, lineCount: .max)
    let line = chip.line(address.offset)
    pins.append(Pin(name: name, isInput: isInput, spec: spec, line: line))
    if isInput { line.drive(high: spec.isActiveLow) }
    var last: Bool?
    line.onWrite = { [weak self] isHigh in
      guard isHigh != last else { return }
      last = isHigh
      self?.record(name, .output(isOn: isHigh != spec.isActiveLow))
    }
  }

  private func addPort(_ name: String) {
    guard let index = plan.ports.firstIndex(where: { $0.name.isSameName(as: name) }) else { return }
    let device: SimulatedPort
    switch plan.ports[index].device {
    case .path(let path):
      device = serial.addPort(path: path)
    case .usb(var identity):
      // A loose identity must not also match the stand-in of another port.
      identity.path = "simulated-\(index)"
      plan.ports[index].device = .usb(identity)
      device = serial.addPort(path: "/dev/ttyUSB\(index)", identity: identity)
    }
    device.onSignal = { [weak self] in self?.record(name, .transmitted($0)) }
    ports.append(Port(name: name, device: device))
  }

  private func record(_ name: String, _ kind: Traffic.Kind) {
    let traffic = Traffic(time: poller.now, name: name, kind: kind)
    for observer in observers { observer(traffic) }
  }
}

extension SimulatedBoard.Pin {
  /// How long an ordinary press lasts: a tenth of a second, or long enough to get past the debouncer.
  package var pressDuration: Duration { max(.milliseconds(100), spec.debounce * 2) }
}

extension SimulatedBoard.Traffic.Kind: CustomStringConvertible {
  package var description: String {
    switch self {
    case .input(let isOn), .output(let isOn): isOn ? "on" : "off"
    case .received(let bytes): "<- \"\(bytes.escaped)\""
    case .transmitted(.bytes(let bytes)): "-> \"\(bytes.escaped)\""
    case .transmitted(.lineBreak(let isOn)): isOn ? "break begins" : "break ends"
    case .transmitted(.baud(let baud)): "\(baud) baud"
    case .transmitted(.modemLines(let lines)):
      "DTR \(lines.contains(.dtr) ? "on" : "off"), RTS \(lines.contains(.rts) ? "on" : "off")"
    case .plugged(let isPlugged): isPlugged ? "plugged in" : "unplugged"
    }
  }
}
