/// A number as eight characters in one word, with zeros on the left. The first character is the lowest byte.
@usableFromInline struct EightDigits {
  @inlinable static var zeros: UInt64 { 0x3030_3030_3030_3030 }

  @usableFromInline let characters: UInt64

  /// For a value below 100,000,000. It is cut into two parts of four digits, four of two, and eight of one, with every
  /// part in the word divided at once.
  @inlinable @inline(__always) init(decimal value: UInt64) {
    let fours: UInt64 = value / 10_000 | (value % 10_000) << 32
    // For numbers this small, × 10,486 ÷ 2²⁰ is exactly ÷ 100, and × 103 ÷ 2¹⁰ is exactly ÷ 10.
    let hundreds: UInt64 = (fours &* 10_486) >> 20 & 0x0000_007F_0000_007F
    let twos: UInt64 = hundreds | (fours &- hundreds &* 100) << 16
    let tens: UInt64 = (twos &* 103) >> 10 & 0x000F_000F_000F_000F
    characters = tens | (twos &- tens &* 10) << 8 | Self.zeros
  }

  /// For a value below 2³², in upper case.
  @inlinable init(hexadecimal value: UInt64) {
    characters = (0..<8).reduce(0) { later, place in
      let digit: UInt8 = UInt8(value >> (4 * place) & 0xF)
      return later << 8 | UInt64(digit + (digit < 10 ? UInt8(ascii: "0") : UInt8(ascii: "A") - 10))
    }
  }

  /// How many are left without the zeros on the left. Zero itself has one.
  @inlinable @inline(__always) var significantCount: Int {
    8 &- (characters ^ Self.zeros | 1 << 56).trailingZeroBitCount >> 3
  }

  /// The last 1 to 8 characters, moved to the lowest bytes.
  @inlinable @inline(__always) func last(_ count: Int) -> UInt64 { characters &>> (8 &* (8 &- count)) }
}
