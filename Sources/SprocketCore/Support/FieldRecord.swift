/// The runtime's description of one case of an enum, or of one stored property of a struct.
struct FieldRecord {
  private static let word: Int = MemoryLayout<Int>.size

  private let metadata: UnsafeRawPointer
  private let descriptor: UnsafeRawPointer
  /// Its flags, its type and its name, in 32 bits each.
  private let address: UnsafeRawPointer

  /// Nil in a build that has had its reflection stripped.
  init?(_ index: Int, of metadata: UnsafeRawPointer) {
    self.metadata = metadata
    descriptor = metadata.load(fromByteOffset: Self.word, as: UnsafeRawPointer.self)
    guard let table = (descriptor + 16).relative else { return nil }
    address = table + 16 + index * Int(table.load(fromByteOffset: 10, as: UInt16.self))
  }

  var isIndirect: Bool { address.load(as: UInt32.self) & 1 != 0 }

  var name: String? { (address + 8).relative.map { String(cString: $0.assumingMemoryBound(to: CChar.self)) } }

  var type: Any.Type? {
    guard let name = (address + 4).relative?.assumingMemoryBound(to: UInt8.self) else { return nil }
    // A byte below 0x20 starts a reference to a type, which may hold zeros.
    var length = 0
    while name[length] != 0 { length += name[length] < 0x18 ? 5 : name[length] < 0x20 ? 1 + Self.word : 1 }
    return _getTypeByMangledNameInContext(
      name, UInt(length), genericContext: descriptor, genericArguments: metadata + 2 * Self.word)
  }
}

extension UnsafeRawPointer {
  /// Where the 32-bit offset at this address leads.
  fileprivate var relative: UnsafeRawPointer? {
    let offset = Int(load(as: Int32.self))
    return offset == 0 ? nil : self + offset
  }
}
