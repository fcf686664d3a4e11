/// What the runtime knows of an enum: which case a value is in, and what each case holds.
///
/// Swift has no way to take a payload back out by its case alone but `Mirror`, which allocates at every use. This reads
/// the same metadata that `Mirror` does, whose layout is part of Swift's stable ABI.
package struct EnumLayout {
  private typealias TagWitness = @convention(c) (UnsafeRawPointer, _ metadata: UnsafeRawPointer) -> UInt32
  private typealias ProjectWitness = @convention(c) (UnsafeMutableRawPointer, _ metadata: UnsafeRawPointer) -> Void
  private typealias InjectWitness = @convention(c) (UnsafeMutableRawPointer, UInt32, UnsafeRawPointer) -> Void

  private static let word: Int = MemoryLayout<Int>.size
  private static let enumKind: Int = 0x201
  private static let optionalKind: Int = 0x202
  static let tupleKind: Int = 0x301

  private let metadata: UnsafeRawPointer
  private let tagWitness: TagWitness
  private let projectWitness: ProjectWitness
  private let injectWitness: InjectWitness

  /// Nil for a type that is no enum.
  package init?(_ type: Any.Type) {
    metadata = unsafeBitCast(type, to: UnsafeRawPointer.self)
    guard [Self.enumKind, Self.optionalKind].contains(metadata.load(as: Int.self)) else { return nil }
    // An enum's witnesses follow the eight that every type has, its size and stride, and two 32-bit fields.
    let witnesses = (metadata - Self.word).load(as: UnsafeRawPointer.self) + 10 * Self.word + 8
    tagWitness = witnesses.load(as: TagWitness.self)
    projectWitness = witnesses.load(fromByteOffset: Self.word, as: ProjectWitness.self)
    injectWitness = witnesses.load(fromByteOffset: 2 * Self.word, as: InjectWitness.self)
  }

  package var isOptional: Bool { metadata.load(as: Int.self) == Self.optionalKind }

  private var descriptor: UnsafeRawPointer { metadata.load(fromByteOffset: Self.word, as: UnsafeRawPointer.self) }

  /// These have the lowest tags. A payload of no size counts as none.
  private var payloadCaseCount: Int { Int(descriptor.load(fromByteOffset: 20, as: UInt32.self) & 0xFF_FFFF) }

  package var caseCount: Int { payloadCaseCount + Int(descriptor.load(fromByteOffset: 24, as: UInt32.self)) }

  /// Empty in a build that has had its reflection stripped.
  package var caseNames: [String] { (0..<caseCount).compactMap { FieldRecord($0, of: metadata)?.name } }

  @inline(__always) package func tag(at address: UnsafeRawPointer) -> Int { Int(tagWitness(address, metadata)) }

  /// Turns the value at an address into its payload.
  @inline(__always) package func project(at address: UnsafeMutableRawPointer) { projectWitness(address, metadata) }

  /// Turns the payload at an address, if the case has one, into a value of that case.
  package func inject(tag: Int, at address: UnsafeMutableRawPointer) { injectWitness(address, UInt32(tag), metadata) }

  package func hasPayload(tag: Int) -> Bool { tag < payloadCaseCount }

  /// The type that a case holds. Nil if it holds nothing, or holds it in a box because it is `indirect`.
  package func payload(ofTag tag: Int) -> Any.Type? {
    guard hasPayload(tag: tag), let record = FieldRecord(tag, of: metadata), !record.isIndirect else { return nil }
    return record.type
  }

  /// The types in a tuple, whatever their labels. Any other type is its own one part.
  static func parts(of type: Any.Type) -> [ObjectIdentifier] {
    let words = unsafeBitCast(type, to: UnsafePointer<Int>.self)
    guard words[0] == tupleKind else { return [ObjectIdentifier(type)] }
    return (0..<words[1]).map { ObjectIdentifier(unsafeBitCast(words[3 + 2 * $0], to: Any.Type.self)) }
  }
}
