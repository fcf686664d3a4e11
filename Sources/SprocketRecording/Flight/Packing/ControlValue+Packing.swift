import SprocketCore

extension ControlValue {
  func pack(into writer: inout PackedWriter) {
    switch self {
    case .unknown: writer.put(UInt8(0))
    case .flag(let isOn): writer.put(UInt8(isOn ? 2 : 1))
    case .number(let number):
      writer.put(UInt8(3))
      writer.put(number)
    case .text(let text):
      writer.put(UInt8(4))
      writer.put(text: text)
    }
  }

  init(unpacking reader: inout PackedReader) throws {
    switch try reader.integer(UInt8.self) {
    case 0: self = .unknown
    case 1: self = .flag(false)
    case 2: self = .flag(true)
    case 3: self = .number(Double(bitPattern: UInt64(truncatingIfNeeded: try reader.integer(Int64.self))))
    case 4: self = .text(try reader.text())
    default: throw PackedReader.Damage()
    }
  }
}
