import FoundationEssentials
import SprocketJSON
import SprocketTesting
import Testing

private enum Shape: Codable, Hashable {
  case bare
  case number(Int)
  case maybe(Int?)
  case mixed(Int?, label: Int?)
  case pair(String, [UInt8])
  case empty(Empty?)
  case table([String: Int])
  indirect case nested(Shape)

  struct Empty: Codable, Hashable { var label: Int? }
}

private struct Everything: Codable, Equatable {
  var text = ""
  var bytes: [UInt8] = []
  var message = ByteString()
  var duration: Duration? = nil
  var numbers: [Double] = []
  var big = UInt64.max
  var set: Set<Int> = []
  var table: [Shape: Int] = [:]
  var shapes: [Shape] = []
}

private func parse(_ text: String) throws -> JSON { try JSON(parsing: bytes(text)) }

@Suite struct JSONTests {
  private func shape(_ random: inout Seeded) -> Shape {
    let maybe = Bool.random(using: &random) ? random.int(-9...9) : nil
    switch random.int(0...8) {
    case 0: return .bare
    case 1: return .number(random.int(.min ... .max))
    case 2: return .maybe(maybe)
    case 3: return .mixed(maybe, label: Bool.random(using: &random) ? 1 : nil)
    case 4: return .pair("_0", [0, 255])
    case 5: return .empty(Bool.random(using: &random) ? Shape.Empty(label: maybe) : nil)
    case 6: return .table(maybe.map { ["_0": $0] } ?? [:])
    default: return .nested(shape(&random))
    }
  }

  private func text(_ random: inout Seeded) -> String {
    let limits = [0x20, 0x100, 0x3000, 0x10FFFF]
    return String(String.UnicodeScalarView((0..<8).compactMap { Unicode.Scalar(random.int(0...limits[$0 % 4])) }))
  }

  @Test func anyValueComesBackTheSame() throws {
    for seed in 0..<500 {
      var random = Seeded(seed)
      let noise = (0..<random.int(0...9)).map { _ in UInt8(random.int(0...255)) }
      let value = Everything(
        text: text(&random), bytes: noise, message: ByteString(noise),
        duration: .seconds(random.int(-99...99)) / 7, numbers: [Double(bitPattern: random.next() >> 2), -.infinity],
        set: Set(noise.map(Int.init)), table: [shape(&random): 1], shapes: (0..<6).map { _ in shape(&random) })
      #expect(try JSON(parsing: JSON(encoding: value).utf8).decode() == value, "seed \(seed)")
    }
  }

  @Test func foundationAgreesAboutText() throws {
    for seed in 0..<200 {
      var random = Seeded(seed)
      let value = ["key": [text(&random)]]
      #expect(try JSONDecoder().decode([String: [String]].self, from: Data(JSON(encoding: value).utf8)) == value)
      #expect(try JSON(parsing: Array(JSONEncoder().encode(value))).decode() == value)
    }
    #expect(try parse(#""\ud83d\ude00\/""#) == .string("😀/"))
  }

  @Test func whatJSONHasNoFormForIsLegible() throws {
    #expect(try JSON(encoding: [Double.nan, .infinity]).description == #"["nan","inf"]"#)
    #expect(try parse(#""nan""#).decode(Double.self).isNaN)
    #expect(try JSON(encoding: [ms(1500), ms(-500), .zero]).description == #"["1.5s","-0.5s","0s"]"#)
    #expect(
      try JSON(encoding: Serial.Event.received([104, 105, 0, 27])).description == #"{"received":"hi\u0000\u001b"}"#)
    #expect(try JSON(encoding: Set(1...5)).description == "[1,2,3,4,5]")
    #expect(try JSON(encoding: ["b": 1, "a": 2, "c": 3]).description == #"{"a":2,"b":1,"c":3}"#)
  }

  @Test(arguments: ["", "{", "[1,]", "01", "1.", "-", #"{"a" 1}"#, #""\ud83d""#, #""\u+123""#, "\"\n\"", "1 2", "nul"])
  func whatIsNotJSONIsRefused(text: String) {
    #expect(throws: JSONError.self) { try parse(text) }
  }

  @Test func deepNestingIsRefusedInsteadOfOverflowingTheStack() {
    #expect(throws: JSONError("it nests more than 128 deep")) { try parse(String(repeating: "[", count: 1_000_000)) }
  }

  @Test func anErrorNamesTheField() {
    #expect(throws: JSONError(#"at "a.1": 300 is no UInt8"#)) {
      try parse(#"{"a":[1,300]}"#).decode([String: [UInt8]].self)
    }
  }
}
