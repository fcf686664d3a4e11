import SprocketCore
import SprocketDrivers

/// Copies an event's stored properties into bytes, and back, without `Codable` and without allocating.
///
/// The bytes hold no address and do not depend on how the compiler lays a type out, so another process can unpack them.
/// This file works out the steps for a type. `EventPacker+Values` follows them.
package final class EventPacker {
  /// How one part of the type is packed. It holds no reference, so following it costs no retain.
  enum Form {
    case nothing
    /// Any pattern of that many bytes is a valid value.
    case number(size: Int)
    case flag, text, bytes, byteString
    case array(any PackedArray.Type, element: Int)
    case fields(Range<Int>)
    /// An enum gives up its payload only in place, so it is first copied to `scratch`.
    case cases(Range<Int>, EnumLayout, scratch: UnsafeMutableRawBufferPointer)
    /// A class, a set, a dictionary, an indirect case, or anything else that cannot be copied as bytes.
    case unpackable
  }

  /// A part, and where it lies in the struct that has it. Parts refer to one another by their place in `parts`.
  struct Part {
    var form: Form = .unpackable
    var offset: Int = 0
  }

  /// The first is the event itself.
  let parts: UnsafeMutableBufferPointer<Part>
  let type: ErasedType
  /// For each case of the event, its name and all that it holds. Another build can unpack a case that has the same
  /// signature there. An event that is no enum has one signature.
  package let signatures: [String]

  package init(_ type: ErasedType) {
    self.type = type
    var planner = Planner()
    let signature = planner.plan(type.type, at: 0)
    if case .cases = planner.parts[0].form { signatures = planner.outermostCases } else { signatures = [signature] }
    parts = .allocate(capacity: planner.parts.count)
    _ = parts.initialize(from: planner.parts)
  }

  deinit {
    for part in parts { if case .cases(_, _, let scratch) = part.form { scratch.deallocate() } }
    parts.deallocate()
  }
}

private struct Planner {
  private typealias Measures = (size: Int, alignment: Int, isMovable: Bool)

  /// More than any ordinary event has. It also keeps a case's tag within 16 bits.
  private static let partLimit: Int = 16_384

  private static var numbers: [Any.Type] {
    [
      Int.self, Int8.self, Int16.self, Int32.self, Int64.self, Int128.self, UInt.self, UInt8.self, UInt16.self,
      UInt32.self, UInt64.self, UInt128.self, Float.self, Double.self, Duration.self,
    ]
  }

  private static var leaves: [(type: Any.Type, form: EventPacker.Form)] {
    [(Bool.self, .flag), (String.self, .text), ([UInt8].self, .bytes), (ByteString.self, .byteString)]
  }

  var parts: [EventPacker.Part] = [EventPacker.Part()]
  var outermostCases: [String] = []
  private var enclosing: [Any.Type] = []

  /// Fills in the part at `index`, and returns its signature.
  mutating func plan(_ type: Any.Type, at index: Int) -> String {
    guard !enclosing.contains(where: { $0 == type }), parts.count < Self.partLimit else { return "?" }
    enclosing.append(type)
    defer { enclosing.removeLast() }
    guard let (form, signature) = form(of: type) else { return "?" }
    parts[index].form = form
    return signature
  }

  private mutating func form(of type: Any.Type) -> (EventPacker.Form, String)? {
    let (size, alignment, isMovable) = Self.measure(type)
    if Self.numbers.contains(where: { $0 == type }) { return (.number(size: size), "\(type)") }
    if let leaf = Self.leaves.first(where: { $0.type == type }) { return (leaf.form, "\(type)") }
    // A weak reference cannot be moved as bytes, and the runtime leaves out a C struct's bit fields and unions.
    guard isMovable, !_typeName(type).hasPrefix("__C") else { return nil }
    guard size > 0 else { return (.nothing, "{}") }

    if let array = type as? any PackedArray.Type {
      // With elements of no size, nothing would bound a damaged count.
      guard Self.measure(array.elementType).size > 0 else { return nil }
      let element = addParts(1).lowerBound
      return (.array(array, element: element), "[\(plan(array.elementType, at: element))]")
    }
    if let fields = StructLayout(type)?.fields, !fields.isEmpty {
      // If a runtime ever describes a type in another way, the event takes the slow path and nothing is misread.
      guard fields.allSatisfy({ (0...size).contains($0.offset) && $0.offset + Self.measure($0.type).size <= size })
      else {
        return nil
      }
      let range = addParts(fields.count)
      let signatures = zip(range, fields).map { index, field in
        parts[index].offset = field.offset
        return "\(field.name):\(plan(field.type, at: index))"
      }
      return (.fields(range), "{\(signatures.joined(separator: ","))}")
    }
    guard let layout = EnumLayout(type), case let names = layout.caseNames, names.count == layout.caseCount,
      names.count < Self.partLimit
    else { return nil }
    let range = addParts(names.count)
    let signatures = range.enumerated().map { tag, index in
      guard layout.hasPayload(tag: tag) else {
        parts[index].form = .nothing
        return names[tag]
      }
      return "\(names[tag]):\(layout.payload(ofTag: tag).map { plan($0, at: index) } ?? "?")"
    }
    if enclosing.count == 1 { outermostCases = signatures }
    let scratch = UnsafeMutableRawBufferPointer.allocate(byteCount: size, alignment: alignment)
    return (.cases(range, layout, scratch: scratch), "(\(signatures.joined(separator: "|")))")
  }

  private mutating func addParts(_ count: Int) -> Range<Int> {
    parts += repeatElement(EventPacker.Part(), count: count)
    return parts.count - count..<parts.count
  }

  private static func measure(_ type: Any.Type) -> Measures {
    func measure<Value>(_: Value.Type) -> Measures {
      (MemoryLayout<Value>.size, MemoryLayout<Value>.alignment, _isBitwiseTakable(Value.self))
    }
    return _openExistential(type, do: measure)
  }
}
