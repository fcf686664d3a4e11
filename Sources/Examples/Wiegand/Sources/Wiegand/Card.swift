/// A card in the 26-bit or the 34-bit format: a parity bit, a facility code, a 16-bit number and another parity bit.
public struct Card: Hashable, Sendable, Codable {
  /// The site that issued it.
  public let facility: UInt16
  /// The number that is printed on it.
  public let number: UInt16

  /// Makes a card, to compare with those that are read.
  public init(facility: UInt16, number: UInt16) {
    self.facility = facility
    self.number = number
  }

  /// The first half of the bits has even parity, and the second odd.
  init?(bits: UInt64, count: Int) {
    guard count == 26 || count == 34 else { return nil }
    let (first, second) = (bits >> (count / 2), bits & ~(.max << (count / 2)))
    guard first.nonzeroBitCount.isMultiple(of: 2), !second.nonzeroBitCount.isMultiple(of: 2) else { return nil }
    let payload = (bits & ~(.max << (count - 1))) >> 1
    self.init(facility: UInt16(payload >> 16), number: UInt16(truncatingIfNeeded: payload))
  }
}
