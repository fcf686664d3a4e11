import Sprocket

/// The thermometer that QEMU has a model of, so that an `I2CDevice` can be judged by a chip that is not ours.
struct TMP105: SensorPart {
  var sampling: Sampling<Double> = Sampling("thermometer", every: .milliseconds(500))

  func setUp(_ chip: I2CDevice) async throws {
    // Twelve bits.
    try await chip.write(0x01, 0x60)
  }

  func measure(_ chip: I2CDevice) async throws -> Double {
    let reply = try await chip.read(2, from: 0x00)
    return Double(Int16(bitPattern: UInt16(reply[0]) << 8 | UInt16(reply[1]))) / 256
  }
}
