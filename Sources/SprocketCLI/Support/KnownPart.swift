import Sprocket
import SprocketJSON
import SprocketKinds
import SprocketParts

/// What the tool knows of one of the parts that come with Sprocket.
struct KnownPart: Sendable {
  typealias Reader = Wire<TrialFrame, TrialEvent>

  let name: String
  /// The section of the wiring file that has its device.
  var section: String = "i2c"
  var addresses: [Int] = []
  var hasChannels: Bool = false
  /// Nil for a part that measures nothing.
  var reader: (@Sendable (_ device: String, _ channel: Int) -> Reader)?

  static let all: [KnownPart] = [
    KnownPart(name: "sht3x", addresses: [0x44, 0x45]) { name, _ in read(name, SHT3x(name)) },
    KnownPart(name: "bmp280", addresses: [0x76, 0x77]) { name, _ in read(name, BMP280(name)) },
    KnownPart(name: "bme280", addresses: [0x76, 0x77]) { name, _ in read(name, BME280(name)) },
    KnownPart(name: "scd4x", addresses: [0x62]) { name, _ in read(name, SCD4x(name)) },
    KnownPart(name: "bh1750", addresses: [0x23, 0x5C]) { name, _ in read(name, BH1750(name)) },
    KnownPart(name: "ina219", addresses: Array(0x40...0x4F)) { name, _ in read(name, INA219(name)) },
    KnownPart(name: "ads1115", addresses: Array(0x48...0x4B), hasChannels: true) {
      read($0, ADS1115($0, channels: [$1]))
    },
    KnownPart(name: "mcp3008", section: "spi", hasChannels: true) { read($0, MCP3008($0, channels: [$1])) },
    KnownPart(name: "max31855", section: "spi") { name, _ in read(name, MAX31855(name)) },
    KnownPart(name: "ds18b20", section: "sensors") { name, _ in read(name, DS18B20(name)) },
    KnownPart(name: "pca9685", addresses: [0x40, 0x70]),
    KnownPart(name: "hd44780", addresses: [0x27, 0x3F]),
    KnownPart(name: "ssd1306", addresses: [0x3C, 0x3D]),
  ]

  /// A channel that the kernel reads, whose one value goes under `key`.
  static func kernelSensor(key: String) -> KnownPart {
    KnownPart(name: "the kernel's driver", section: "sensors") { name, _ in
      read(name, KernelSensor(name)) { [key: $0.value] }
    }
  }

  /// The parts that measure something, and could be on a device.
  static func readers(for device: any DeviceKind) -> [KnownPart] {
    if case .channel(let channel)? = (device as? SensorSpec)?.source { return [.kernelSensor(key: channel.quantity)] }
    return all.filter { $0.reader != nil && $0.section == type(of: device).section }
  }

  private static func read<P: SensorPart>(_ name: String, _ part: P) -> Reader where P.Reading: Encodable {
    read(name, part) { $0 }
  }

  private static func read<P: SensorPart>(
    _ name: String, _ part: P, as members: @escaping (P.Reading) -> some Encodable
  ) -> Reader {
    Wire(part) { event in
      .reading(name, event.reading.flatMap { try? JSON(encoding: members($0)) })
    }
  }
}
