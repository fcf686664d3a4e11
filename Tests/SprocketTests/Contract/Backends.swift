import Glibc
import SprocketCore
import SprocketDrivers
import SprocketLinux
import SprocketSimulation
import Testing

/// What the contract tests run on. The lab sets SPROCKET_LAB in its guests, where there are GPIO chips to be had.
enum Backend: String, CaseIterable {
  case simulatedV1, simulatedV2, linux

  static let withGPIO: [Backend] = getenv("SPROCKET_LAB") == nil ? [.simulatedV1, .simulatedV2] : [.linux]
  static let withSerial: [Backend] = [.simulatedV2, .linux]
}

/// Hardware under test, with the far ends of its wires.
class TestHardware {
  let hardware: DeviceHost
  let poller: any Poller
  let label = "contract-\(UInt32.random(in: 0 ... .max))"

  static func make(_ backend: Backend) throws -> any TestHardware & FarEnds {
    backend == .linux ? try LinuxWorld() : SimulatedWorld(numbersEdges: backend == .simulatedV2)
  }

  init(hardware: DeviceHost, poller: any Poller) {
    self.hardware = hardware
    self.poller = poller
  }

  /// What a descriptor is ready for. On Linux this waits for it, but not for ever.
  func readiness(of descriptor: Int32, for interest: Readiness, waits: Bool = true) throws -> Readiness {
    try poller.add(descriptor, interest: interest, token: 1)
    defer { poller.remove(descriptor) }
    return try withUnsafeTemporaryAllocation(of: PollResult.self, capacity: 4) { ready in
      try poller.wait(waits ? .until(poller.now + .seconds(10)) : .immediate, ready: ready) > 0
        ? ready[0].readiness : []
    }
  }
}

protocol FarEnds {
  func addChip() throws
  func removeChip() throws
  /// Returns once the kernel has queued the edge.
  func drive(_ offset: Int, high: Bool) throws
  func isHigh(_ offset: Int) throws -> Bool

  /// Makes a port, and returns its path.
  func addPort() throws -> String
  func unplug()
  func peerSend(_ bytes: [UInt8])
  /// Whatever has arrived, waiting for some if need be.
  func peerReceive() throws -> [UInt8]
}

final class SimulatedWorld: TestHardware, FarEnds {
  private let gpio: SimulatedGPIO
  private let serial: SimulatedSerial
  private let simulated = SimulatedPoller()
  private var chip: SimulatedGPIOChip!
  private var port: SimulatedPort!

  init(numbersEdges: Bool) {
    gpio = SimulatedGPIO(poller: simulated, behaviour: .init(numbersEdges: numbersEdges))
    serial = SimulatedSerial(poller: simulated)
    super.init(
      hardware: DeviceHost(on: simulated, gpio: gpio, serial: serial),
      poller: simulated)
  }

  func addChip() { chip = gpio.addChip(label: label, lineCount: 8) }
  func removeChip() { chip.isRemoved = true }
  func isHigh(_ offset: Int) -> Bool { chip.line(offset).isHigh }

  func drive(_ offset: Int, high: Bool) {
    simulated.advance(to: simulated.now + .microseconds(1))
    chip.line(offset).drive(high: high)
  }

  func addPort() -> String {
    port = serial.addPort(path: "/dev/simulated")
    port.isReading = false
    return port.path
  }

  func unplug() { port.unplug() }
  func peerSend(_ bytes: [UInt8]) { port.send(bytes) }

  func peerReceive() -> [UInt8] {
    var received: [UInt8] = []
    port.onSignal = { if case .bytes(let bytes) = $0 { received += bytes } }
    port.isReading = true
    port.isReading = false
    return received
  }
}

/// gpio-sim and a pty.
final class LinuxWorld: TestHardware, FarEnds {
  private var config: String { "/sys/kernel/config/gpio-sim/\(label)" }
  private var lines = ""
  private var master: Int32 = -1

  init() throws {
    super.init(hardware: DeviceHost(programName: "sprocket"), poller: try EpollPoller())
  }

  deinit {
    unplug()
    if !lines.isEmpty { try? removeChip() }
  }

  func addChip() throws {
    for folder in [config, "\(config)/bank"] { try systemCall { mkdir(folder, 0o755) }.orFault("make \(folder)") }
    try put(label, in: "\(config)/bank/label")
    try put("8", in: "\(config)/bank/num_lines")
    try put("1", in: "\(config)/live")
    lines = try "/sys/devices/platform/\(get("\(config)/dev_name"))/\(get("\(config)/bank/chip_name"))"
  }

  func removeChip() throws { try put("0", in: "\(config)/live") }
  func isHigh(_ offset: Int) throws -> Bool { try get("\(lines)/sim_gpio\(offset)/value") == "1" }

  func drive(_ offset: Int, high: Bool) throws {
    // The guest has one processor and the interrupt's thread has real-time priority, so it runs before this returns.
    try put(high ? "pull-up" : "pull-down", in: "\(lines)/sim_gpio\(offset)/pull")
  }

  func addPort() throws -> String {
    var (slave, name) = (Int32(0), [CChar](repeating: 0, count: 64))
    try systemCall { openpty(&master, &slave, &name, nil, nil) }.orFault("open a pty")
    close(slave)
    return String(decoding: name.prefix { $0 != 0 }.map(UInt8.init), as: UTF8.self)
  }

  func unplug() {
    if master >= 0 { close(master) }
    master = -1
  }

  func peerSend(_ bytes: [UInt8]) { #expect(write(master, bytes, bytes.count) == bytes.count) }

  func peerReceive() throws -> [UInt8] {
    try #require(readiness(of: master, for: .reading) == .reading)
    var bytes = [UInt8](repeating: 0, count: 65_536)
    let count = try systemCall { read(master, &bytes, 65_536) }.orFault("read the pty")
    return Array(bytes.prefix(count))
  }

  private func put(_ text: String, in path: String) throws {
    let file = try Descriptor(owning: systemCall { open(path, O_WRONLY) }.orFault("open \(path)"))
    try systemCall { write(file.raw, text, text.utf8.count) }.orFault("write \(path)")
  }

  private func get(_ path: String) throws -> String {
    let file = try Descriptor(owning: systemCall { open(path, O_RDONLY) }.orFault("open \(path)"))
    var bytes = [UInt8](repeating: 0, count: 64)
    let count = try systemCall { read(file.raw, &bytes, 64) }.orFault("read \(path)")
    return String(decoding: bytes.prefix(count), as: UTF8.self).trimmed
  }
}
