import SprocketCore
import SprocketDrivers

/// A card reader with a Wiegand interface: a pulse of some 50 µs on one line is a 0, and on the other a 1.
///
/// Both lines idle high, so give each `active = "low"` in the wiring file, and no debounce.
public struct WiegandReader: Driver {
  /// One presentation of a card.
  public struct Event: Hashable, Sendable, Codable {
    /// Nil if the bits were no card: noise, a wrong parity, or edges that the kernel lost.
    public let card: Card?
    /// How many bits came.
    public let bitCount: Int
  }

  /// Bits are a few milliseconds apart, so a silence this long ends a card.
  private static let silence: Duration = .milliseconds(25)

  private let lines: [String]
  private var bits: UInt64 = 0
  private var count: Int = 0
  private var hasLostEdges: Bool = false
  private var pending: Event?

  /// Reads the pins that the wiring file calls by these names.
  public init(zero: String, one: String) {
    lines = [zero, one]
  }

  public var claims: [Claim] { lines.map(Claim.input) }

  public func start(_ context: DriverContext) throws {
    // A pulse is over before the kernel could read the line, so ask only for its leading edge.
    try context.openInputs(lines, edges: .toOn)
  }

  public mutating func wake(edge: Edge, _ context: DriverContext) {
    switch edge.cause {
    case .change: (bits, count) = (bits << 1 | UInt64(edge.pin), count + 1)
    case .loss: hasLostEdges = true
    default: return
    }
    // From the kernel's stamp and not from now, so that a late loop still tells two cards apart.
    context.setDeadline(edge.time + Self.silence)
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) {
    pending = Event(card: hasLostEdges ? nil : Card(bits: bits, count: count), bitCount: count)
    (bits, count, hasLostEdges) = (0, 0, false)
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    pending.take()
  }
}
