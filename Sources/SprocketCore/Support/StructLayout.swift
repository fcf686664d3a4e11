/// Where the stored properties of a struct or a tuple lie, read from the same metadata as `EnumLayout` reads.
package struct StructLayout {
  package struct Field {
    package let name: String
    package let type: Any.Type
    package let offset: Int
  }

  private static let structKind: Int = 0x200

  package private(set) var fields: [Field] = []

  /// Nil for any other type, and for a struct whose fields the runtime does not describe.
  package init?(_ type: Any.Type) {
    let metadata = unsafeBitCast(type, to: UnsafeRawPointer.self)
    let words = metadata.assumingMemoryBound(to: Int.self)
    if words[0] == EnumLayout.tupleKind {
      fields = (0..<words[1]).map { index in
        // On Linux an element's offset has 32 bits, and the rest of its word is never initialised.
        let offset = Int(UnsafeRawPointer(words + 4 + 2 * index).load(as: UInt32.self))
        return Field(name: "\(index)", type: unsafeBitCast(words[3 + 2 * index], to: Any.Type.self), offset: offset)
      }
      return
    }
    guard words[0] == Self.structKind else { return nil }
    let descriptor = metadata.load(fromByteOffset: MemoryLayout<Int>.size, as: UnsafeRawPointer.self)
    let count = Int(descriptor.load(fromByteOffset: 20, as: UInt32.self))
    let offsets = UnsafeRawPointer(words + Int(descriptor.load(fromByteOffset: 24, as: UInt32.self)))
    for index in 0..<count {
      guard let record = FieldRecord(index, of: metadata), let name = record.name, let type = record.type else {
        return nil
      }
      let offset = Int(offsets.load(fromByteOffset: 4 * index, as: UInt32.self))
      fields.append(Field(name: name, type: type, offset: offset))
    }
  }
}
