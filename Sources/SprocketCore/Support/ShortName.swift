/// The name of a member of an open set, such as `.pressed`, packed into two words.
///
/// It compares and copies like an integer, so an event that holds one stays plain data, and it prints and encodes as
/// the name, so a recording does not depend on the order in which members were added.
@usableFromInline package struct ShortName: Hashable, Sendable, Codable, BitwiseCopyable {
  private var low: UInt64 = 0
  private var high: UInt64 = 0

  @inline(__always) private init(bytes: UnsafeBufferPointer<UInt8>) {
    withUnsafeMutableBytes(of: &self) { $0.copyMemory(from: UnsafeRawBufferPointer(bytes)) }
  }

  @usableFromInline package init(from decoder: any Decoder) throws {
    var name = try String(from: decoder)
    guard name.utf8.count <= MemoryLayout<ShortName>.size else {
      throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "unknown name"))
    }
    self = name.withUTF8(ShortName.init(bytes:))
  }

  @usableFromInline package func encode(to encoder: any Encoder) throws {
    try description.encode(to: encoder)
  }
}

extension ShortName: ExpressibleByStringLiteral, CustomStringConvertible {
  @usableFromInline @inline(__always) package init(stringLiteral name: StaticString) {
    precondition(name.utf8CodeUnitCount <= MemoryLayout<ShortName>.size, "a short name has at most 16 bytes")
    self.init(bytes: UnsafeBufferPointer(start: name.utf8Start, count: name.utf8CodeUnitCount))
  }

  @usableFromInline package var description: String {
    withUnsafeBytes(of: self) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
  }
}
