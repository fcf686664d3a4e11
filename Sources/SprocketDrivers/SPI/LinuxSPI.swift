import CLinux
import Glibc
import SprocketKinds

/// One chip, through `spidev`.
final class LinuxSPI: PartTransport {
  private final class Node: Opaque {
    let path: String
    let descriptor: Descriptor

    init(_ path: String) throws {
      let opened: Int32 = try systemCall { Glibc.open(path, O_RDWR | O_NOCTTY | O_CLOEXEC) }.mapError {
        PartFailure.unavailable.because(Paths.explain($0, opening: path, usualGroup: "spi"))
      }.get()
      self.path = path
      descriptor = Descriptor(owning: opened)
    }
  }

  private let spec: SPISpec
  private var node: Node?

  init(_ spec: SPISpec) {
    self.spec = spec
  }

  func open() throws {
    guard node == nil else { return }
    let node: Node = try Node(try spec.presentPath())
    var mode: UInt8 = 0
    guard case .success = node.descriptor.control(SPROCKET_SPI_READ_MODE, &mode) else {
      throw PartFailure.unavailable.because("\(node.path) is not an SPI device; give a path such as /dev/spidev0.0")
    }
    // The polarity of the select is the device tree's to say. The other bits may be left over from another program.
    mode = mode & UInt8(SPROCKET_SPI_SELECT_HIGH) | UInt8(spec.mode)
    if case .failure(let error) = node.descriptor.control(SPROCKET_SPI_WRITE_MODE, &mode) {
      throw PartFailure.unsupported.because("\(node.path) refuses mode \(spec.mode): \(error); use another bus")
    }
    self.node = node
  }

  func carry(_ transfer: PartTransfer) throws {
    guard let node = node.take() else { throw PartFailure.unavailable }
    transfer.makeRoom()
    let result: Result<Int32, Errno> = transfer.withBuffers { sent, received in
      var message: spi_ioc_transfer = Self.message(length: sent.count, hertz: spec.hertz)
      message.tx_buf = UInt64(UInt(bitPattern: sent.baseAddress))
      message.rx_buf = UInt64(UInt(bitPattern: received.baseAddress))
      return node.descriptor.control(SPROCKET_SPI_ONE_MESSAGE, &message)
    }
    guard case .failure(let error) = result else {
      self.node = node
      return
    }
    switch error.code {
    case ESHUTDOWN: throw PartFailure.unavailable.because("\(node.path) has gone; check its driver")
    case ETIMEDOUT: throw PartFailure.timedOut.because("a transfer on \(node.path) never ended; check its controller")
    case EMSGSIZE:
      throw PartFailure.unsupported.because(
        "\(transfer.count) bytes are too many for \(node.path); raise spidev.bufsiz")
    default: throw PartFailure.busError.because("a transfer on \(node.path) failed: \(error); check 'speed'")
    }
  }

  /// The speed goes in each message, because the node forgets it and a Pi 5's default is 125 MHz.
  private static func message(length: Int, hertz: Int) -> spi_ioc_transfer {
    var message: spi_ioc_transfer = spi_ioc_transfer()
    (message.len, message.speed_hz, message.bits_per_word) = (UInt32(length), UInt32(hertz), 8)
    return message
  }

  /// This does not set the SPI mode, because the kernel keeps the one that the app set, even after the app has gone.
  static func safeAction(writing bytes: [UInt8], to path: String, hertz: Int) -> SafeAction {
    let structure: [UInt8] = withUnsafeBytes(of: message(length: bytes.count, hertz: hertz)) { Array($0) }
    return SafeAction.write(bytes, to: path).delivered(by: SPROCKET_SPI_ONE_MESSAGE, in: structure, pointerOffset: 0)
  }
}
