import SprocketCore

/// Up to 64 outputs that are set together, such as an LED bar. Bit n of the model is the nth name.
///
/// Pins with the same chip, drive and bias share one write for those going off, and then one for those going on.
public struct OutputGroup: Driver {
  /// A guard in the wiring file has overruled the model.
  public typealias Event = GuardTrip

  private let names: [String]
  private var pins: OutputPins?

  /// Drives the pins that the wiring file calls `names`.
  public init(_ names: [String]) {
    self.names = names
  }

  public var claims: [Claim] { names.map(Claim.output) }
  public var wireNeeds: WireNeeds { .model }

  public mutating func start(_ context: DriverContext) throws {
    pins = try context.openOutputs(names)
  }

  public func render(_ bits: UInt64, _ context: DriverContext) throws {
    try pins?.set(bits: bits)
  }

  public func nextEvent(_ context: DriverContext) -> GuardTrip? {
    pins?.nextTrip()
  }
}
