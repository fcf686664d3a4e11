import SprocketCore

/// An output that is on while its model is true: a lamp, a relay, a valve. It emits when a guard overrules it.
public struct Output: Driver {
  /// A guard in the wiring file has overruled the model.
  public typealias Event = GuardTrip

  private let name: String
  @usableFromInline var pin: OutputPins?

  /// Drives the pin that the wiring file calls `name`.
  public init(_ name: String) {
    self.name = name
  }

  public var claims: [Claim] { [.output(name)] }
  public var wireNeeds: WireNeeds { .model }

  public mutating func start(_ context: DriverContext) throws {
    pin = try context.openOutputs([name])
  }

  @inlinable public func render(_ isOn: Bool, _ context: DriverContext) throws {
    try pin?.set(isOn)
  }

  public func nextEvent(_ context: DriverContext) -> GuardTrip? {
    pin?.nextTrip()
  }
}
