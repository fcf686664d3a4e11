/// What the runtime knows of an enum: which case a value is in, and what each case holds.
///
/// Swift has no way to take a payload back out by its case alone but `Mirror`, which allocates at every use. This reads
/// the same metadata that `Mirror` does, whose layout is part of Swift's stable ABI.
package struct EnumLayout {
  private typealias TagWitness = @convention(c) (UnsafeRawPointer, _ metadata: UnsafeRawPointer) -> UInt32
  private typealias ProjectWitness = @convention(c) (UnsafeMutableRawPointer, _ metadata: UnsafeRawPointer) -> Void

  private static let word: Int = MemoryLayout<Int>.size
  private static let enumKind: Int = 0x201
  private static let optionalKind: Int = 0x202
  private static let tupleKind: Int = 0x301

  private let metadata: UnsafeRawPointer
  private let tagWitness: TagWitness
  private let projectWitness: ProjectWitness

  /// Nil for a type that is no enum.
  package init?(_ type: Any.Type) {
    metadata = unsafeBitCast(type, to: UnsafeRawPointer.self)
    guard [Self.enumKind, Self.optionalKind].contains(metadata.load(as: Int.self)) else { return nil }
    // An enum's witnesses follow the eight that every type has, its size and stride, and two 32-bit fields.
    let witnesses = (metadata - Self.word).load(as: UnsafeRawPointer.self) + 10 * Self.word + 8
    tagWitness = witnesses.load(as: TagWitness.self)
    projectWitness = witnesses.load(fromByteOffset: Self.word, as: ProjectWitness.self)
  }

  package var isOptional: Bool { metadata.load(as: Int.self) == Self.optionalKind }

  private var descriptor: UnsafeRawPointer { metadata.load(fromByteOffset: Self.word, as: UnsafeRawPointer.self) }

  /// These have the lowest tags. A payload of no size counts as none.
  private var payloadCaseCount: Int { Int(descriptor.load(fromByteOffset: 20, as: UInt32.self) & 0xFF_FFFF) }

  var caseCount: Int { payloadCaseCount + Int(descriptor.load(fromByteOffset: 24, as: UInt32.self)) }

  /// Empty in a build that has had its reflection stripped.
  package var caseNames: [String] {
    (0..<caseCount).compactMap { tag in
      record(ofTag: tag).flatMap { ($0 + 8).relative }.map { String(cString: $0.assumingMemoryBound(to: CChar.self)) }
    }
  }

  /// A case's flags, the type that it holds and its name, in 32 bits each.
  private func record(ofTag tag: Int) -> UnsafeRawPointer? {
    (descriptor + 16).relative.map { $0 + 16 + tag * Int($0.load(fromByteOffset: 10, as: UInt16.self)) }
  }

  func tag(at address: UnsafeRawPointer) -> Int { Int(tagWitness(address, metadata)) }

  /// Turns the value at an address into its payload.
  func project(at address: UnsafeMutableRawPointer) { projectWitness(address, metadata) }

  /// The type that a case holds. Nil if it holds nothing, or holds it in a box because it is `indirect`.
  func payload(ofTag tag: Int) -> Any.Type? {
    guard tag < payloadCaseCount, let record = record(ofTag: tag) else { return nil }
    guard record.load(as: UInt32.self) & 1 == 0, let start = (record + 4).relative else { return nil }
    let name = start.assumingMemoryBound(to: UInt8.self)
    // A byte below 0x20 starts a reference to a type, which may hold zeros.
    var length = 0
    while name[length] != 0 { length += name[length] < 0x18 ? 5 : name[length] < 0x20 ? 1 + Self.word : 1 }
    return _getTypeByMangledNameInContext(
      name, UInt(length), genericContext: descriptor, genericArguments: metadata + 2 * Self.word)
  }

  /// The types in a tuple, whatever their labels. Any other type is its own one part.
  static func parts(of type: Any.Type) -> [ObjectIdentifier] {
    let words = unsafeBitCast(type, to: UnsafePointer<Int>.self)
    guard words[0] == tupleKind else { return [ObjectIdentifier(type)] }
    return (0..<words[1]).map { ObjectIdentifier(unsafeBitCast(words[3 + 2 * $0], to: Any.Type.self)) }
  }
}

extension UnsafeRawPointer {
  /// Where the 32-bit offset at this address leads.
  fileprivate var relative: UnsafeRawPointer? {
    let offset = Int(load(as: Int32.self))
    return offset == 0 ? nil : self + offset
  }
}
