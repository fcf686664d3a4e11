import Sprocket

/// As much of Modbus RTU as it takes to read one holding register.
enum Modbus {
  private static let readHolding: UInt8 = 3
  private static let exception: UInt8 = 0x80

  static func request(forRegister register: UInt16, at address: UInt8) -> ByteString {
    var request = ByteString()
    request.append(address)
    request.append(readHolding)
    request.append(bigEndian: register)
    request.append(bigEndian: UInt16(1))
    request.append(littleEndian: crc(of: request))
    return request
  }

  /// An exception is a reply too: asking again would only get another.
  static func isReply(to request: ByteString, _ reply: [UInt8]) -> Bool {
    // The CRC of a message with its own CRC on the end is zero.
    reply.count >= 5 && reply[0] == request[0] && reply[1] & ~exception == request[1] && crc(of: reply) == 0
  }

  /// Nil for an exception.
  static func register(in reply: [UInt8]) -> UInt16? {
    var scanner = ByteScanner(reply.dropFirst().dropLast(2))
    guard scanner.bigEndian(UInt8.self) == readHolding, scanner.bigEndian(UInt8.self) == 2 else { return nil }
    return scanner.bigEndian(UInt16.self)
  }

  static func crc(of bytes: some Sequence<UInt8>) -> UInt16 {
    bytes.reduce(0xFFFF) { crc, byte in
      (0..<8).reduce(crc ^ UInt16(byte)) { crc, _ in crc >> 1 ^ (crc & 1) * 0xA001 }
    }
  }
}
