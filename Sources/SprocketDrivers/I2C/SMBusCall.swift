import CLinux
import SprocketKinds

/// The SMBus command that puts the same bytes on the wire as a plain transfer.
struct SMBusCall {
  private static let longestBlock: Int = 32

  /// What the adapter must be able to do.
  let function: Int32
  private var request: i2c_smbus_ioctl_data
  private var data: i2c_smbus_data = i2c_smbus_data()

  /// Nil if there is no such command, as for a read of several bytes with no register.
  init?(sending sent: [UInt8], reading count: Int) {
    let size: Int32
    switch (sent.count, count) {
    case (0, 0): (size, function) = (I2C_SMBUS_QUICK, I2C_FUNC_SMBUS_QUICK)
    case (0, 1): (size, function) = (I2C_SMBUS_BYTE, I2C_FUNC_SMBUS_READ_BYTE)
    case (1, 0): (size, function) = (I2C_SMBUS_BYTE, I2C_FUNC_SMBUS_WRITE_BYTE)
    case (1, 1): (size, function) = (I2C_SMBUS_BYTE_DATA, I2C_FUNC_SMBUS_READ_BYTE_DATA)
    case (2, 0): (size, function) = (I2C_SMBUS_BYTE_DATA, I2C_FUNC_SMBUS_WRITE_BYTE_DATA)
    case (1, 2): (size, function) = (I2C_SMBUS_WORD_DATA, I2C_FUNC_SMBUS_READ_WORD_DATA)
    case (3, 0): (size, function) = (I2C_SMBUS_WORD_DATA, I2C_FUNC_SMBUS_WRITE_WORD_DATA)
    case (1, 3...Self.longestBlock): (size, function) = (I2C_SMBUS_I2C_BLOCK_DATA, I2C_FUNC_SMBUS_READ_I2C_BLOCK)
    case (4...Self.longestBlock + 1, 0): (size, function) = (I2C_SMBUS_I2C_BLOCK_DATA, I2C_FUNC_SMBUS_WRITE_I2C_BLOCK)
    default: return nil
    }
    request = i2c_smbus_ioctl_data(
      read_write: UInt8(count > 0 ? I2C_SMBUS_READ : I2C_SMBUS_WRITE), command: sent.first ?? 0, size: UInt32(size),
      data: nil)
    let start: Int = start
    withUnsafeMutableBytes(of: &data) { data in
      if start > 0 { data[0] = UInt8(max(count, sent.count - 1)) }
      for index in sent.indices.dropFirst() { data[start + index - 1] = sent[index] }
    }
  }

  /// Where the data begins. A block has its length first. A word needs no reordering, because SMBus sends the low byte
  /// first, and that is its order in memory on every board.
  private var start: Int { request.size == I2C_SMBUS_I2C_BLOCK_DATA ? 1 : 0 }

  mutating func make(on descriptor: borrowing Descriptor) -> Result<Int32, Errno> {
    var request: i2c_smbus_ioctl_data = request
    return withUnsafeMutablePointer(to: &data) { data in
      request.data = data
      return descriptor.control(I2C_SMBUS, &request)
    }
  }

  func copyAnswer(to received: inout [UInt8]) {
    withUnsafeBytes(of: data) { data in
      for index in received.indices { received[index] = data[start + index] }
    }
  }

  /// The kernel makes a plain transfer of an SMBus command where it has to, so this works on either sort of adapter.
  static func safeAction(writing bytes: [UInt8], to address: Int, on path: String) -> SafeAction {
    let select: (UInt, UInt) = (UInt(I2C_SLAVE), UInt(address))
    guard let call = SMBusCall(sending: bytes, reading: 0) else { return .write(bytes, to: path, after: select) }
    let offset: Int = MemoryLayout<i2c_smbus_ioctl_data>.offset(of: \.data) ?? 0
    return SafeAction.write(withUnsafeBytes(of: call.data) { Array($0) }, to: path, after: select)
      .delivered(by: UInt(I2C_SMBUS), in: withUnsafeBytes(of: call.request) { Array($0) }, pointerOffset: offset)
  }
}
