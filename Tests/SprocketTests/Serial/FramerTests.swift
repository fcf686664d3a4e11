import SprocketDrivers
import Testing

@Suite struct FramerTests {
  /// A framer of one's own: STX, a payload, ETX, and a byte that is the payload's sum.
  struct Summed: Framer {
    let maximumLength = 16
    var sum: UInt8?
    var hasEnded = false

    mutating func take(_ byte: UInt8, into message: inout MessageBuffer) -> FramerStep {
      guard let total = sum else {
        sum = byte == 2 ? 0 : nil
        return .incomplete
      }
      if hasEnded {
        self = Summed()
        return byte == total ? .complete : .malformed
      }
      hasEnded = byte == 3
      if !hasEnded {
        message.append(byte)
        sum = total &+ byte
      }
      return .incomplete
    }

    func encode(_ message: ByteString) -> ByteString? {
      message.contains(3) ? nil : ByteString([2] + Array(message) + [3, message.reduce(0, &+)])
    }
  }

  static let framers: [String: any Framer] = [
    "lines": .lines(maximumLength: 16), "delimiter": .delimiter("\r\r\n", maximumLength: 16), "fixed": .fixedLength(5),
    "prefix": .lengthPrefix(bytes: 1, maximumLength: 16), "slip": .slip(maximumLength: 16),
    "prefix2": .lengthPrefix(bytes: 2, bigEndian: false, maximumLength: 16), "cobs": .cobs(maximumLength: 16),
    "gap": .idleGap(ms(4), maximumLength: 1000), "own": Summed(),
  ]
  static let alphabet: [UInt8] = [0, 0, 1, 2, 3, 5, 10, 13, 13, 65, 0xC0, 0xDB, 0xDC, 0xDD, 0xFF]

  private func noise(_ count: Int, _ random: inout Seeded) -> [UInt8] {
    (0..<count).map { _ in Self.alphabet[random.int(0...Self.alphabet.count - 1)] }
  }

  @Test(arguments: framers.keys.sorted()) func anyChunkingGivesTheSameMessages(name: String) throws {
    let framer = try #require(Self.framers[name])
    var received = 0
    for seed in 0..<40 {
      var random = Seeded(seed)
      let stream = (0..<12).flatMap { _ -> [UInt8] in
        let message = noise(random.int(0...20), &random)
        return random.int(0...3) == 0 ? message : framer.encode(ByteString(message)).map(Array.init) ?? message
      }
      var (rest, chunks) = (stream[...], [[UInt8]]())
      while !rest.isEmpty {
        chunks.append(Array(rest.prefix(random.int(1...9))))
        rest = rest.dropFirst(chunks[chunks.count - 1].count)
      }
      let whole = decode(framer, [stream])
      #expect(decode(framer, chunks) == whole)
      #expect(decode(framer, stream.map { [$0] }) == whole)
      for case .received(let message) in whole {
        #expect(message.count <= framer.maximumLength)
        received += 1
      }
    }
    #expect(received >= 40)
  }

  @Test(arguments: framers.keys.sorted()) func whatIsEncodedDecodesToItself(name: String) throws {
    let framer = try #require(Self.framers[name])
    var random = Seeded(7)
    var carried = 0
    for _ in 0..<300 {
      let message = noise(random.int(1...16), &random)
      guard let wire = framer.encode(ByteString(message)) else { continue }
      let endsInCRLF = name == "lines" && message.last == 13
      #expect(decode(framer, [Array(wire)]) == [.received(message.dropLast(endsInCRLF ? 1 : 0))])
      carried += 1
    }
    #expect(carried > 10)
  }

  @Test func aLineMayHaveItsMaximumLengthWithEitherEnding() {
    let events = decode(.lines(maximumLength: 3), [bytes("abc\r\nabc\nabcd\r\n\na\rb\nab")])
    let (fits, tooLong) = (Serial.Event.received(bytes("abc")), Serial.Event.status(.tooLong.counting(4)))
    #expect(events == [fits, fits, tooLong, .received([]), .received(bytes("a\rb")), .status(.truncated.counting(2))])
  }

  @Test func aDelimiterIsFoundAfterAFalseStartAndInAMessageThatIsTooLong() {
    let events = decode(.delimiter("aab", maximumLength: 2), [bytes("aaab" + "xxxxxxaab" + "aab")])
    #expect(events == [.received(bytes("a")), .status(.tooLong.counting(6)), .received([])])
  }

  @Test func aWildLengthIsDroppedAtOnce() {
    let events = decode(.lengthPrefix(bytes: 4), [[0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 1, 9]])
    #expect(events == [.status(.malformed.counting(4)), .received([9])])
  }

  @Test func aLengthPrefixCutShortIsReported() {
    #expect(decode(.lengthPrefix(bytes: 2), [[0, 5]]) == [.status(.truncated.counting(2))])
  }

  @Test func slipEscapesAndRecovers() {
    #expect(
      SLIPFramer.slip.encode(ByteString([1, 0xC0, 0xDB])) == ByteString([0xC0, 1, 0xDB, 0xDC, 0xDB, 0xDD, 0xC0]))
    #expect(decode(.slip, [[0xDB, 7, 0xC0, 0xC0, 8, 0xC0]]) == [.status(.malformed.counting(3)), .received([8])])
  }

  @Test func cobsHandlesZerosAndFullBlocks() {
    let run = Array(UInt8(1)...254)
    let cases: [([UInt8], [UInt8])] = [
      ([], [1, 0]), ([0], [1, 1, 0]), ([7, 8, 0, 9], [3, 7, 8, 2, 9, 0]), (run, [255] + run + [0]),
      (run + [5], [255] + run + [2, 5, 0]), (run + [0], [255] + run + [1, 1, 0]),
    ]
    for (message, wire) in cases {
      #expect(COBSFramer.cobs.encode(ByteString(message)) == ByteString(wire))
      #expect(decode(.cobs, [wire]) == [.received(message)])
    }
    #expect(decode(.cobs, [[5, 1, 0]]) == [.status(.malformed.counting(3))])
  }

  @Test func aMessageThatTheAppKeepsIsNotOverwrittenByLaterOnes() {
    let lines = (0..<200).map { "line \($0)" }
    #expect(decode(.lines, [bytes(lines.joined(separator: "\n") + "\n")]) == lines.map { .received(bytes($0)) })
  }
}

@Suite struct ByteHelperTests {
  @Test func numbersOfEveryLengthAreWrittenAsSwiftPrintsThem() {
    var random = Seeded(1)
    var values = Array(stride(from: UInt64(0), to: 100_000_000, by: 10_001))
    for base: UInt64 in [2, 10] {
      for power in sequence(first: UInt64(1), next: { $0 <= UInt64.max / base ? $0 * base : nil }) {
        values.append(contentsOf: [power - 1, power, power + power / 3])
      }
    }
    for value in values {
      let width = random.int(-1...27)
      func padded(_ text: String) -> String { String(repeating: "0", count: max(width - text.count, 0)) + text }
      let written: ByteString = "\(value, width: width) \(hex: value, width: width) \(value)"
      let expected = "\(padded("\(value)")) \(padded(String(value, radix: 16, uppercase: true))) \(value)"
      #expect(written.elementsEqual(expected.utf8), "\(written) is not \(expected)")
    }
  }

  @Test func piecesOfEveryLengthSurviveTheMoveToTheHeap() {
    for before in 290...325 {
      for count in 0...20 {
        let (start, piece) = ([UInt8](repeating: 46, count: before), (0..<count).map { UInt8(65 + $0) })
        let written: ByteString = "\(start)\(1_234_567)\(piece)"
        #expect(Array(written) == start + "1234567".utf8 + piece)
      }
    }
  }

  @Test func interpolationWritesNumbersTextAndBytes() {
    let text = "né"
    let message: ByteString =
      "\(Int.min) \(UInt64.max) \(-7, width: 3) \(hex: UInt8(10)) \(-2.345, decimals: 1) \(0.05, decimals: 3) \(text) \([UInt8(65)]) \(true)"
    #expect(
      String(decoding: message, as: UTF8.self)
        == "-9223372036854775808 18446744073709551615 -007 0A -2.3 0.050 né A true")
    #expect("\(.nan, decimals: 2) \(-0.001, decimals: 1)" as ByteString == "nan 0.0")
  }

  @Test func aStringGrowsPastItsInlineStorageAndCopiesStayApart() {
    var string = ByteString()
    var copies: [ByteString] = []
    for count in 0..<700 {
      copies.append(string)
      string.append(UInt8(truncatingIfNeeded: count))
    }
    #expect(copies.indices.allSatisfy { Array(copies[$0]) == (0..<$0).map { UInt8(truncatingIfNeeded: $0) } })
    string.removeAll()
    string.append(bigEndian: UInt16(0x0102))
    string.append(littleEndian: Int16(-2))
    #expect(Array(string) == [1, 2, 0xFE, 0xFF])
  }

  @Test func theScannerReadsFieldsAndNumbersAndAFailureConsumesNothing() {
    var scanner = ByteScanner(bytes("$GP,,-12.50  300*fF"))
    #expect([scanner.field(until: ","), scanner.field(until: ",")] == [bytes("$GP")[...], []])
    #expect(scanner.integer(UInt8.self) == nil)
    #expect(scanner.decimal() == -12.5)
    scanner.skipSpaces()
    #expect(scanner.integer(UInt8.self) == nil)
    #expect(scanner.integer() == 300)
    #expect([scanner.skip("*x"), scanner.skip("*")] == [false, true])
    #expect(scanner.integer(UInt8.self, radix: 16) == 255 && scanner.isAtEnd)

    var binary = ByteScanner([0xFF, 0xFE, 1, 2, 3])
    #expect(binary.bigEndian(Int16.self) == -2)
    #expect(binary.bigEndian(UInt32.self) == nil)
    #expect(binary.littleEndian(UInt16.self) == 0x0201)
  }

  @Test(arguments: [
    ("+00123.45", 123.45), ("-  31.250", -31.25), ("+ .5", 0.5), ("+", nil), ("- -1", nil), (" 1", nil),
  ])
  func numbersAreReadAsScalesWriteThem(text: String, expected: Double?) {
    var scanner = ByteScanner(bytes(text))
    #expect(scanner.decimal() == expected)
    #expect(scanner.rest.count == (expected == nil ? text.count : 0))
  }

  @Test(arguments: [
    ("+0042", 42), ("-  7", -7), ("-9223372036854775808", Int.min), ("9223372036854775808", nil),
    ("99999999999999999999999", nil), ("-", nil),
  ])
  func integersAtTheLimitNeverTrap(text: String, expected: Int?) {
    var scanner = ByteScanner(bytes(text))
    #expect(scanner.integer() == expected)
  }
}
