import SprocketCore

/// SplitMix64. The standard library's way from bits to a range may change between versions, and a seed's run must not.
struct Dice {
  private var state: UInt64

  init(seed: Int) {
    state = UInt64(truncatingIfNeeded: seed)
  }

  mutating func roll(_ sides: Int) -> Int {
    state &+= 0x9E37_79B9_7F4A_7C15
    var bits = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    bits = (bits ^ bits >> 27) &* 0x94D0_49BB_1331_11EB
    return Int((bits ^ bits >> 31) % UInt64(sides))
  }

  mutating func pick<Item>(_ items: [Item]) -> Item { items[roll(items.count)] }

  /// Whole milliseconds, up to and including `longest`.
  mutating func duration(upTo longest: Duration) -> Duration {
    .milliseconds(roll(Int(max(longest.clampedNanoseconds, 0) / 1_000_000) + 1))
  }
}
