import Sprocket
import SprocketRecording
import Testing

private func packed<Value: Sendable>(_ value: Value) -> [UInt8]? {
  var bytes = [UInt8](repeating: 0, count: 8192)
  let packer = EventPacker(ErasedType(Value.self))
  let count: Int? = bytes.withUnsafeMutableBytes { memory in
    var writer = PackedWriter(memory.baseAddress!, capacity: memory.count)
    return withUnsafePointer(to: value) { packer.pack($0, into: &writer) } ? writer.count : nil
  }
  return count.map { Array(bytes[..<$0]) }
}

private func unpacked<Value: Sendable>(_ bytes: [UInt8], as: Value.Type, from old: (some Sendable).Type) throws
  -> Value?
{
  let packer = EventPacker(ErasedType(Value.self))
  var reader = PackedReader(bytes[...])
  return try packer.unpack(&reader, matches: packer.cases(matching: EventPacker(ErasedType(old)).signatures))
    .map { $0 as! Value }
}

private func survives<Value: Sendable & Equatable>(_ value: Value) throws -> Bool {
  try packed(value).flatMap { try unpacked($0, as: Value.self, from: Value.self) } == .some(value)
}

@Suite struct EventPackerTests {
  struct Empty: Equatable {}
  struct Pair<First: Equatable & Sendable, Second: Equatable & Sendable>: Equatable {
    var first: First
    var second: Second
  }
  enum Mode: String { case eco, comfort }
  enum Only: Equatable { case one(Int8, String) }
  struct Tree: Equatable { var children: [Tree] }
  final class Object: Sendable {}
  struct Weak: Sendable { weak var object: Object? }

  enum Varied: Equatable, Sendable {
    case plain
    case empty(Empty)
    case flag(Bool)
    case mode(Mode?)
    case only(Only)
    case other
    case labelled(level: Float, name: String?, after: Duration)
    case nested(Pair<UInt8, Pair<Bool??, Int128>>)
    case lists([[String]], [Pair<Int16, Mode>?], [Double])
    case bytes([UInt8], ByteString)
    case tree(Tree)
    case table([String: Int])
    indirect case boxed(Varied)
  }

  static let samples: [Varied] = [
    .plain, .other, .empty(Empty()), .flag(true), .flag(false), .mode(nil), .mode(.comfort), .only(.one(-3, "é")),
    .labelled(level: -0.5, name: nil, after: .seconds(-1.5)),
    .labelled(level: .infinity, name: String(repeating: "long ", count: 40), after: .zero),
    .nested(Pair(first: 255, second: Pair(first: .some(nil), second: .min))),
    .nested(Pair(first: 0, second: Pair(first: nil, second: 7))),
    .lists([[], ["a", "not a small string at all"]], [nil, Pair(first: -1, second: .comfort)], [1, 2.5]),
    .lists([], [], []), .bytes([], ""), .bytes([0, 255], ByteString(repeatElement(7, count: 400))),
    .tree(Tree(children: [])),
  ]

  @Test(arguments: samples) func aValueComesBackAsItWas(value: Varied) throws {
    #expect(try survives(value))
    #expect(try survives(Pair(first: true, second: [value, value])))
    #expect(try survives(Optional(value)))
  }

  /// The runtime makes each of these tuple types in memory that it does not clear, so there must be many.
  @Test func aTupleThatIsMadeAtRunTimeHasItsElementsFound() {
    func check<Inner: Sendable>(_: Inner.Type, depth: Int) {
      for size in stride(from: 1024, through: 131_072, by: 1024) { _ = [UInt8](repeating: 0xA5, count: size) }
      #expect(StructLayout((Int8, Int, Inner).self)?.fields.map(\.offset) == [0, 8, 16])
      if depth > 0 { check([Inner].self, depth: depth - 1) }
    }
    check(Int.self, depth: 200)
  }

  @Test func sprocketsOwnEventsTakeTheFastPath() throws {
    #expect(try survives(Serial.Event.received([1, 2])) && survives(Serial.Event.status(.connected)))
    #expect(try survives(Button.Event.held) && survives(Ticker.Event(missed: 3)))
    #expect(try survives(Requester.Event(id: 4, reply: [9])))
    for type in [
      ErasedType(Input.Event.self), ErasedType(WallClock.Event.self), ErasedType(StoredEvent.self),
      ErasedType(Lifecycle.Event.self), ErasedType(Output.Event.self),
    ] {
      #expect(!EventPacker(type).signatures.joined().contains("?"), "\(type.type)")
    }
  }

  @Test func whatHoldsAnAddressIsNeverPacked() {
    #expect(packed(Varied.table(["a": 1])) == nil && packed(Varied.boxed(.plain)) == nil)
    #expect(packed(Varied.tree(Tree(children: [Tree(children: [])]))) == nil)
    #expect(packed(Object()) == nil && packed(Weak()) == nil && packed(Set([1])) == nil)
    #expect(packed("text" as StaticString) == nil && packed([1, 2].dropFirst()) == nil)
    #expect(packed(ObjectIdentifier(Int.self)) == nil && packed(1 as any Sendable) == nil)
  }

  @Test func anotherBuildUnpacksTheCasesThatAreStillTheSame() throws {
    enum Old {
      case stop
      case level(Int)
      case name(String)
      case gone
    }
    enum New: Equatable {
      case added(Double)
      case name(String)
      case level(Double)
      case stop
    }
    func converted(_ old: Old) throws -> New? { try unpacked(packed(old)!, as: New.self, from: Old.self) }
    #expect(try converted(.stop) == .stop && converted(.name("x")) == .name("x"))
    #expect(try converted(.level(1)) == nil && converted(.gone) == nil)
    #expect(
      try unpacked(packed(Pair(first: 1, second: 2))!, as: Pair<Int, Double>.self, from: Pair<Int, Int>.self) == nil)
  }

  @Test func damagedBytesGiveAValueOrAnErrorAndNeverACrash() throws {
    var (random, refused) = (Seeded(1), 0)
    for _ in 0..<20 {
      for sample in Self.samples {
        var bytes = try #require(packed(sample))
        bytes[random.int(0...bytes.count - 1)] = UInt8(random.int(0...255))
        do { _ = "\(try unpacked(bytes, as: Varied.self, from: Varied.self) as Any)" } catch { refused += 1 }
      }
    }
    #expect(refused > 50)
  }
}
