/// The names of an enum's cases, which `Mirror` does not give. They are in the metadata that it reads, whose layout
/// is part of Swift's stable ABI.
enum EnumCases {
  private static let enumKind: UInt = 0x201

  /// Empty for any other type, and in a build that has had its reflection stripped.
  static func all(of type: Any.Type) -> [String] {
    guard isEnum(type) else { return [] }
    let descriptor: UnsafeRawPointer = metadata(of: type).load(
      fromByteOffset: MemoryLayout<UInt>.size, as: UnsafeRawPointer.self)
    // The fields have a header of 16 bytes, which ends with their count. Each has 12, which end with its name.
    guard let fields = follow(descriptor + 16) else { return [] }
    return (0..<Int(fields.load(fromByteOffset: 12, as: UInt32.self))).compactMap { index in
      follow(fields + 16 + 12 * index + 8).map { String(cString: $0.assumingMemoryBound(to: CChar.self)) }
    }
  }

  /// The case that a value is in, however it describes itself. Nil if it is no enum.
  static func name(of value: Any) -> String? {
    func name(_ value: some Any) -> String? { enumCaseName(value).map { String(cString: $0) } }
    return isEnum(type(of: value)) ? _openExistential(value, do: name) : nil
  }

  private static func metadata(of type: Any.Type) -> UnsafeRawPointer { unsafeBitCast(type, to: UnsafeRawPointer.self) }

  private static func isEnum(_ type: Any.Type) -> Bool { metadata(of: type).load(as: UInt.self) == enumKind }

  /// A pointer in metadata is a distance from itself.
  private static func follow(_ pointer: UnsafeRawPointer) -> UnsafeRawPointer? {
    let distance: Int32 = pointer.load(as: Int32.self)
    return distance == 0 ? nil : pointer + Int(distance)
  }
}

/// The function of the runtime with which `print` finds a case's name.
@_silgen_name("swift_EnumCaseName") private func enumCaseName<Value>(_ value: Value) -> UnsafePointer<CChar>?
