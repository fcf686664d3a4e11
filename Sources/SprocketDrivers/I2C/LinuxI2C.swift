import CLinux
import Glibc
import SprocketKinds

/// One chip, through `i2c-dev`.
final class LinuxI2C: PartTransport {
  private let bus: I2CBus
  private let address: Int
  private var adapter: I2CAdapter?

  init(_ bus: I2CBus, address: Int) {
    (self.bus, self.address) = (bus, address)
  }

  func open() throws {
    guard adapter == nil else { return }
    let adapter: I2CAdapter = try I2CAdapter(bus)
    // A plain transfer ignores a driver of the kernel that has the chip, so this is the only check.
    guard try adapter.select(address) else { throw bus.refusal(at: address) }
    self.adapter = adapter
  }

  func carry(_ transfer: PartTransfer) throws {
    // The adapter stays open only if this transfer succeeds, because the kernel cannot finish removing an open one.
    guard let adapter = adapter.take() else { throw PartFailure.unavailable }
    transfer.makeRoom()
    let result: Result<Int32, Errno> =
      adapter.can(I2C_FUNC_I2C) ? adapter.send(transfer, to: address) : try adapter.sendAsSMBus(transfer)
    if case .failure(let error) = result { throw adapter.failure(error, at: address) }
    self.adapter = adapter
  }
}

/// An open bus.
final class I2CAdapter: Opaque {
  let descriptor: Descriptor
  private let path: String
  private var functions: UInt = 0

  init(_ bus: I2CBus) throws {
    let path: String = try bus.presentPath()
    let opened: Int32 = try systemCall { Glibc.open(path, O_RDWR | O_NOCTTY | O_CLOEXEC) }.mapError {
      PartFailure.unavailable.because(Paths.explain($0, opening: path, usualGroup: "i2c"))
    }.get()
    self.path = path
    descriptor = Descriptor(owning: opened)
    guard case .success = descriptor.control(I2C_FUNCS, &functions) else {
      throw PartFailure.unavailable.because("\(path) is not an I²C bus; give a path such as /dev/i2c-1")
    }
  }

  func can(_ function: Int32) -> Bool { functions & UInt(function) != 0 }

  /// - Returns: False if a driver of the kernel has the address.
  func select(_ address: Int) throws -> Bool {
    let argument: UnsafeMutableRawPointer? = UnsafeMutableRawPointer(bitPattern: address)
    switch systemCall({ sprocket_ioctl(descriptor.raw, UInt(I2C_SLAVE), argument) }) {
    case .success: return true
    case .failure(let error) where error.code == EBUSY: return false
    case .failure(let error): throw failure(error, at: address)
    }
  }

  /// A write, a read, or a write and then a read, which is all that every controller can do.
  func send(_ transfer: PartTransfer, to address: Int) -> Result<Int32, Errno> {
    transfer.withBuffers { sent, received in
      var messages: (i2c_msg, i2c_msg) = (
        i2c_msg(addr: UInt16(address), flags: 0, len: UInt16(sent.count), buf: sent.baseAddress),
        i2c_msg(addr: UInt16(address), flags: UInt16(I2C_M_RD), len: UInt16(received.count), buf: received.baseAddress)
      )
      return withUnsafeMutableBytes(of: &messages) { bytes in
        let first: UnsafeMutablePointer<i2c_msg>? = bytes.assumingMemoryBound(to: i2c_msg.self).baseAddress
        var request: i2c_rdwr_ioctl_data = i2c_rdwr_ioctl_data(
          msgs: first?.advanced(by: sent.isEmpty ? 1 : 0), nmsgs: sent.isEmpty || received.isEmpty ? 1 : 2)
        let count: UInt32 = request.nmsgs
        return descriptor.control(I2C_RDWR, &request).flatMap { $0 == count ? .success($0) : .failure(Errno(EIO)) }
      }
    }
  }

  func sendAsSMBus(_ transfer: PartTransfer) throws -> Result<Int32, Errno> {
    guard var call = SMBusCall(sending: transfer.sent, reading: transfer.count), can(call.function) else {
      throw PartFailure.unsupported.because(
        "\(path) speaks only SMBus, which cannot write \(transfer.sent.count) bytes and read \(transfer.count); "
          + "put this chip on another bus")
    }
    defer { call.copyAnswer(to: &transfer.received) }
    return call.make(on: descriptor)
  }

  /// Controllers do not agree on the code for a chip that is silent.
  static func isSilence(_ error: Errno) -> Bool {
    error.code == EREMOTEIO || error.code == ENXIO || error.code == ENODEV
  }

  func failure(_ error: Errno, at address: Int) -> any Error {
    switch error.code {
    case _ where Self.isSilence(error):
      PartFailure.noAnswer.because(
        "nothing answers at \(address.asAddress) on \(path); check the chip's power and wires, and try 'sprocket scan'")
    case ETIMEDOUT, EBUSY: PartFailure.timedOut.because("\(path) is stuck; check for a chip that holds SDA or SCL low")
    case EOPNOTSUPP: PartFailure.unsupported.because("\(path) cannot make this transfer; put the chip on another bus")
    default:
      PartFailure.busError.because("a transfer to \(address.asAddress) on \(path) failed: \(error); check the wires")
    }
  }
}
