import SprocketCore
import SprocketDrivers
import SprocketKinds
import Testing

/// What the drivers rely on from a serial device, on the simulation and on a pty.
@Suite(.serialized) struct SerialContractTests {
  private func setUp(_ backend: Backend) throws -> (world: any TestHardware & FarEnds, path: String, spec: PortSpec) {
    let world = try TestHardware.make(backend)
    let path = try world.addPort()
    return (world, path, PortSpec(name: "port", device: .path(path)))
  }

  private func read(_ device: any SerialDevice) -> (result: Transfer, bytes: [UInt8]) {
    var buffer = [UInt8](repeating: 0, count: 4096)
    let result = buffer.withUnsafeMutableBytes(device.read)
    guard case .bytes(let count) = result else { return (result, []) }
    return (result, Array(buffer[..<count]))
  }

  @Test(arguments: Backend.withSerial) func everyByteValuePassesBothWaysWithNoEcho(backend: Backend) throws {
    let (world, path, spec) = try setUp(backend)
    let device = try world.hardware.serial.open(path, spec)
    #expect(read(device).result == .wouldBlock)
    let all = Array(UInt8.min ... .max)
    var (inbound, outbound) = ([UInt8](), [UInt8]())
    world.peerSend(all)
    while inbound.count < all.count {
      try #require(world.readiness(of: device.descriptor, for: .reading) == .reading)
      inbound += read(device).bytes
    }
    #expect(Array(all.reversed()).withUnsafeBytes(device.write) == .bytes(256))
    while outbound.count < all.count { outbound += try world.peerReceive() }
    #expect(inbound == all && outbound == all.reversed())
    withExtendedLifetime(device) {}
  }

  @Test(arguments: Backend.withSerial) func aWriteIsShortWhenThePeerIsSlowAndTheRestFollows(backend: Backend) throws {
    let (world, path, spec) = try setUp(backend)
    let device = try world.hardware.serial.open(path, spec)
    let all = (0..<200_000).map { UInt8($0 % 251) }
    var (sent, received, shortWrites) = (0, [UInt8](), 0)
    while received.count < all.count {
      if sent < all.count, case .bytes(let count) = all[sent...].withUnsafeBytes(device.write) {
        sent += count
        if sent < all.count { shortWrites += 1 }
      }
      received += try world.peerReceive()
    }
    #expect(received == all && shortWrites > 0)
    #expect(try world.readiness(of: device.descriptor, for: .writing) == .writing)
  }

  @Test(arguments: Backend.withSerial) func anUnplugHangsUpWhateverTheInterestAndTheDeviceIsThenAbsent(backend: Backend)
    throws
  {
    let (world, path, spec) = try setUp(backend)
    let device = try world.hardware.serial.open(path, spec)
    world.unplug()
    #expect(try world.readiness(of: device.descriptor, for: []) == .hangUp)
    #expect(read(device).result == .hungUp && [UInt8(1)].withUnsafeBytes(device.write) == .hungUp)
    #expect(throws: DeviceError.absent) { try device.setBaud(9600) }
    #expect(throws: DeviceError.absent) { try world.hardware.serial.open(path, spec) }
    withExtendedLifetime(device) {}
  }

  @Test(arguments: Backend.withSerial) func aSecondOpenerIsRefusedUntilTheFirstCloses(backend: Backend) throws {
    let (world, path, spec) = try setUp(backend)
    var first: (any SerialDevice)? = try world.hardware.serial.open(path, spec)
    #expect { try world.hardware.serial.open(path, spec) } throws: {
      "\($0)".contains("another program has \(path) open")
    }
    withExtendedLifetime(first) {}
    first = nil
    #expect(read(try world.hardware.serial.open(path, spec)).result == .wouldBlock)
  }

  @Test(arguments: Backend.withSerial) func anyRateCanBeSetAndNonsenseIsRefused(backend: Backend) throws {
    let (world, path, spec) = try setUp(backend)
    let device = try world.hardware.serial.open(path, spec)
    for baud in [9600, 250_000, 115_200, 31_250] { #expect(throws: Never.self) { try device.setBaud(baud) } }
    for baud in [0, -1, .max] { #expect(throws: DeviceError.self) { try device.setBaud(baud) } }
    withExtendedLifetime(world) {}
  }

  @Test(arguments: Backend.withSerial) func inputCanBeDiscarded(backend: Backend) throws {
    let (world, path, spec) = try setUp(backend)
    let device = try world.hardware.serial.open(path, spec)
    world.peerSend([1, 2, 3])
    try #require(world.readiness(of: device.descriptor, for: .reading) == .reading)
    device.discardInput()
    #expect(read(device).result == .wouldBlock)
    withExtendedLifetime(world) {}
  }
}
