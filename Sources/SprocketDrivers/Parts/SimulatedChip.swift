import SprocketKinds

/// The model of a chip, which answers a part's real bytes in a simulation. Subclass it for each chip.
///
/// An I²C chip overrides ``receive(_:)`` and ``reply(count:)``, and an SPI chip ``exchange(_:)``. Faults come with the
/// base class.
open class SimulatedChip {
  /// A way for a chip or its wires to go wrong.
  public struct Fault: Hashable, Sendable, CustomStringConvertible {
    public let description: String

    /// The chip is gone, and has lost its settings when it returns. SPI reads all ones.
    public static let unplugged: Fault = Fault(description: "unplugged")
    /// Each transfer holds the bus for a second, and then fails.
    public static let stuck: Fault = Fault(description: "stuck")
    /// One bit of each reply is wrong.
    public static let corrupt: Fault = Fault(description: "corrupt")
    /// Each reply is all zeros.
    public static let zeros: Fault = Fault(description: "zeros")
    /// Each reply is all ones.
    public static let ones: Fault = Fault(description: "ones")

    package static let all: [Fault] = [.unplugged, .stuck, .corrupt, .zeros, .ones]
  }

  /// Something that the chip senses, which a script or the panel can set.
  public struct Quantity {
    package let name: String
    let set: (Double) -> Void

    /// Names a quantity in one word, such as "celsius".
    public init(_ name: String, set: @escaping (Double) -> Void) {
      self.name = name
      self.set = set
    }
  }

  private static let writesKept: Int = 4096
  private var writes: [[UInt8]] = []

  /// The time of the transfer that is being answered.
  public internal(set) var now: Instant = .zero

  /// What is wrong, until this is set to nil.
  public var fault: Fault? {
    didSet { if fault == .unplugged { reset() } }
  }

  /// Makes a chip that has just been given power.
  public init() {}

  /// Forgets whatever the real chip forgets when it loses power. A test calls it to play a dip in the supply.
  open func reset() {}

  /// Takes an I²C write, and says whether the chip acknowledges it.
  open func receive(_ bytes: [UInt8]) -> Bool { true }

  /// Answers an I²C read, or refuses it with nil. A short answer is filled with ones, as on the wire.
  open func reply(count: Int) -> [UInt8]? { Array(repeating: 0, count: count) }

  /// Answers an SPI transfer, byte for byte.
  open func exchange(_ bytes: [UInt8]) -> [UInt8] { Array(repeating: 0, count: bytes.count) }

  /// What the chip senses.
  open var quantities: [Quantity] { [] }

  /// What the panel shows of the chip, as lines of text.
  open var picture: [String] { [] }

  /// The writes that have reached the chip since the last call, up to the last 4,096.
  public func takeWrites() -> [[UInt8]] {
    defer { writes = [] }
    return writes.suffix(Self.writesKept)
  }

  /// Notes a write, and says whether the chip is there to hear it.
  func hear(_ sent: [UInt8]) -> Bool {
    guard fault != .unplugged else { return false }
    if writes.count == 2 * Self.writesKept { writes.removeFirst(Self.writesKept) }
    if !sent.isEmpty { writes.append(sent) }
    return true
  }

  func damaged(_ reply: [UInt8], count: Int) -> [UInt8] {
    if fault == .zeros || fault == .ones { return Array(repeating: fault == .ones ? 0xFF : 0, count: count) }
    var bytes: [UInt8] = reply.prefix(count) + Array(repeating: 0xFF, count: max(count - reply.count, 0))
    if fault == .corrupt, count > 0 { bytes[0] ^= 0x10 }
    return bytes
  }
}
