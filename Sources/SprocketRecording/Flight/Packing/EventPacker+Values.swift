import SprocketCore
import SprocketDrivers

extension EventPacker {
  /// Packs the event at an address, which it only reads. Returns false if this event holds something unpackable.
  @inline(__always) package func pack(_ event: UnsafeRawPointer, into writer: inout PackedWriter) -> Bool {
    Self.pack(event, as: 0, of: parts, into: &writer)
  }

  func canPack(_ event: UnsafeRawPointer) -> Bool {
    var counter = PackedWriter(UnsafeMutableRawPointer(mutating: event), capacity: -1)
    return pack(event, into: &counter)
  }

  /// Packs one part. Enums within enums are the usual event, so it follows those in a loop.
  static func pack(
    _ value: UnsafeRawPointer, as index: Int, of parts: UnsafeMutableBufferPointer<Part>,
    into writer: inout PackedWriter
  ) -> Bool {
    var (value, index) = (value, index)
    while case .cases(let cases, let layout, let scratch) = parts[index].form {
      let tag = layout.tag(at: value)
      assert(tag < cases.count, "an enum has a case that its metadata lacks")
      writer.put(UInt16(truncatingIfNeeded: tag))
      index = cases.lowerBound &+ tag
      if case .nothing = parts[index].form { return true }
      // The copy owns nothing and is never destroyed. The event keeps whatever it refers to alive.
      let copy = scratch.baseAddress.unsafelyUnwrapped
      copy.copyMemory(from: value, byteCount: scratch.count)
      layout.project(at: copy)
      value = UnsafeRawPointer(copy)
    }
    switch parts[index].form {
    case .nothing: break
    case .number(8): writer.put(value.loadUnaligned(as: UInt64.self))
    case .number(let size): writer.put(bytes: UnsafeRawBufferPointer(start: value, count: size))
    case .flag: writer.put(UInt8(value.load(as: Bool.self) ? 1 : 0))
    case .text: writer.put(text: value.assumingMemoryBound(to: String.self).pointee)
    case .bytes: value.assumingMemoryBound(to: [UInt8].self).pointee.withUnsafeBytes { writer.put(counted: $0) }
    case .byteString: pack(byteString: value, into: &writer)
    case .array(let array, let element): return pack(array, at: value, element: element, of: parts, into: &writer)
    case .fields(let fields):
      for field in fields where !pack(value + parts[field].offset, as: field, of: parts, into: &writer) { return false }
    case .cases, .unpackable: return false
    }
    return true
  }

  @inline(never) private static func pack(byteString value: UnsafeRawPointer, into writer: inout PackedWriter) {
    value.assumingMemoryBound(to: ByteString.self).pointee.withBytes { writer.put(counted: .init($0)) }
  }

  @inline(never) private static func pack(
    _ array: any PackedArray.Type, at value: UnsafeRawPointer, element: Int, of parts: UnsafeMutableBufferPointer<Part>,
    into writer: inout PackedWriter
  ) -> Bool {
    array.withElements(at: value) { elements, stride in
      let count = elements.count / stride
      writer.put(UInt32(truncatingIfNeeded: count))
      guard let first = elements.baseAddress else { return true }
      if case .number(stride) = parts[element].form {
        writer.put(bytes: elements)
        return true
      }
      return (0..<count).allSatisfy { pack(first + $0 * stride, as: element, of: parts, into: &writer) }
    }
  }

  /// For each case of the build that had these signatures, the same case here. Nil for one that has changed or gone.
  package func cases(matching theirs: [String]) -> [Int?] {
    let own = Dictionary(zip(signatures, signatures.indices)) { first, _ in first }
    return theirs.map { own[$0] }
  }

  /// Makes an event again. Nil if its case has changed since it was packed.
  /// - Parameter matches: What `cases(matching:)` gave for the build that packed it.
  package func unpack(_ reader: inout PackedReader, matches: [Int?]) throws -> (any Sendable)? {
    guard matches.contains(where: { $0 != nil }) else { return nil }
    let event = type.allocate(count: 1)
    defer { event.deallocate() }
    event.initializeMemory(as: UInt8.self, repeating: 0, count: type.stride)
    if case .cases(let cases, let layout, _) = parts[0].form {
      let theirs = try reader.integer(UInt16.self)
      guard theirs < matches.count else { throw PackedReader.Damage() }
      guard let tag = matches[theirs] else { return nil }
      try unpack(&reader, as: cases.lowerBound + tag, into: event)
      layout.inject(tag: tag, at: event)
    } else {
      try unpack(&reader, as: 0, into: event)
    }
    defer { type.destroy(event) }
    return type.load(event)
  }

  /// If it throws, what it had made so far is leaked, since half a value cannot be destroyed.
  private func unpack(_ reader: inout PackedReader, as index: Int, into value: UnsafeMutableRawPointer) throws {
    switch parts[index].form {
    case .nothing: break
    case .number(let size):
      UnsafeMutableRawBufferPointer(start: value, count: size).copyBytes(from: try reader.bytes(size))
    case .flag: value.initializeMemory(as: Bool.self, to: try reader.integer(UInt8.self) != 0)
    case .text: value.initializeMemory(as: String.self, to: try reader.text())
    case .bytes: value.initializeMemory(as: [UInt8].self, to: Array(try reader.countedBytes()))
    case .byteString: value.initializeMemory(as: ByteString.self, to: ByteString(try reader.countedBytes()))
    case .array(let array, let element):
      let count = try reader.integer(UInt32.self)
      guard count <= reader.rest.count else { throw PackedReader.Damage() }
      try array.make(at: value, count: count) { try unpack(&reader, as: element, into: $0) }
    case .fields(let fields):
      for field in fields { try unpack(&reader, as: field, into: value + parts[field].offset) }
    case .cases(let cases, let layout, _):
      let tag = try reader.integer(UInt16.self)
      guard tag < cases.count else { throw PackedReader.Damage() }
      try unpack(&reader, as: cases.lowerBound + tag, into: value)
      layout.inject(tag: tag, at: value)
    case .unpackable: throw PackedReader.Damage()
    }
  }
}

/// An array whose element type is known only at run time.
protocol PackedArray {
  static var elementType: Any.Type { get }
  static func withElements(at address: UnsafeRawPointer, _ body: (UnsafeRawBufferPointer, _ stride: Int) -> Bool)
    -> Bool
  static func make(at address: UnsafeMutableRawPointer, count: Int, element: (UnsafeMutableRawPointer) throws -> Void)
    throws
}

extension Array: PackedArray {
  static var elementType: Any.Type { Element.self }

  static func withElements(at address: UnsafeRawPointer, _ body: (UnsafeRawBufferPointer, Int) -> Bool) -> Bool {
    address.assumingMemoryBound(to: Self.self).pointee.withUnsafeBytes { body($0, MemoryLayout<Element>.stride) }
  }

  static func make(at address: UnsafeMutableRawPointer, count: Int, element: (UnsafeMutableRawPointer) throws -> Void)
    throws
  {
    let array = try Self(unsafeUninitializedCapacity: count) { elements, made in
      UnsafeMutableRawBufferPointer(elements).initializeMemory(as: UInt8.self, repeating: 0)
      while made < count {
        try element(elements.baseAddress.unsafelyUnwrapped + made)
        made += 1
      }
    }
    address.initializeMemory(as: Self.self, to: array)
  }
}
