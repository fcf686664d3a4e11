extension JSON: CustomStringConvertible {
  /// The value on one line, with no character that a terminal would act on.
  package var description: String { String(decoding: utf8, as: UTF8.self) }

  package var utf8: [UInt8] {
    var output: [UInt8] = []
    write(to: &output)
    return output
  }

  package func write(to output: inout [UInt8]) {
    switch self {
    case .null: output += "null".utf8
    case .bool(let flag): output += (flag ? "true" : "false").utf8
    case .number(var text): text.withUTF8 { output.append(contentsOf: $0) }
    case .string(let text): Self.write(text, to: &output)
    case .array(let elements):
      output.append(UInt8(ascii: "["))
      for index in elements.indices {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        elements[index].write(to: &output)
      }
      output.append(UInt8(ascii: "]"))
    case .object(let members):
      output.append(UInt8(ascii: "{"))
      for index in members.indices {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        Self.write(members[index].name, to: &output)
        output.append(UInt8(ascii: ":"))
        members[index].value.write(to: &output)
      }
      output.append(UInt8(ascii: "}"))
    }
  }

  private static func write(_ text: String, to output: inout [UInt8]) {
    output.append(UInt8(ascii: "\""))
    defer { output.append(UInt8(ascii: "\"")) }
    var text = text
    let isPlain = text.withUTF8 { bytes in
      guard bytes.allSatisfy({ $0 >= 0x20 && $0 < 0x7F && $0 != 0x22 && $0 != 0x5C }) else { return false }
      output.append(contentsOf: bytes)
      return true
    }
    guard !isPlain else { return }
    for scalar in text.unicodeScalars {
      switch scalar.value {
      case 0x22, 0x5C: output += [UInt8(ascii: "\\"), UInt8(scalar.value)]
      case 0x20..<0x7F: output.append(UInt8(scalar.value))
      case 0x0A: output += "\\n".utf8
      case 0x0D: output += "\\r".utf8
      // Controls, and the marks that break a line or turn its direction.
      case ..<0xA0, 0x2028...0x202E, 0x2066...0x2069:
        output += "\\u".utf8
        output += String(0x10000 + scalar.value, radix: 16).utf8.dropFirst()
      default: output += scalar.utf8
      }
    }
  }
}
