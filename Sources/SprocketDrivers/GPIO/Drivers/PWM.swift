import SprocketCore

/// Pulse-width modulation in software, for lamps and buzzers. Its jitter makes it unfit for servos and motors.
///
/// At a duty of 0 or 1 the pin is steady and the loop is not woken. To a guard, any duty above 0 counts as on.
public struct PWM: Driver {
  /// A guard in the wiring file has overruled the model.
  public typealias Event = GuardTrip

  /// The signal to make. A change takes effect at the start of the next period.
  public struct Model: Hashable, Sendable, Codable {
    /// The part of each period that the pin is on, from 0 to 1.
    public let duty: Double
    /// Periods a second, from 0.01 to 10,000.
    public let frequency: Double

    /// Makes a signal. Values out of range are clamped, and one that is not a number gives ``off``.
    public init(duty: Double, frequency: Double = 200) {
      let isNumber = !duty.isNaN && !frequency.isNaN
      self.duty = isNumber ? min(max(duty, 0), 1) : 0
      self.frequency = isNumber ? min(max(frequency, 0.01), 10_000) : 200
    }

    /// No signal.
    public static var off: Model { Model(duty: 0) }

    /// A square wave, as a buzzer wants.
    public static func tone(_ frequency: Double) -> Model { Model(duty: 0.5, frequency: frequency) }
  }

  private let name: String
  private var pin: OutputPins?
  private var period: Int64 = 1
  private var onTime: Int64 = 0
  /// When the period after this one starts. Nil while the pin is steady.
  private var nextPeriod: Instant?
  private var isInOnPart: Bool = false

  /// Drives the pin that the wiring file calls `name`.
  public init(_ name: String) {
    self.name = name
  }

  public var claims: [Claim] { [.output(name)] }
  public var wireNeeds: WireNeeds { .model }

  public mutating func start(_ context: DriverContext) throws {
    pin = try context.openOutputs([name])
  }

  public mutating func render(_ given: Model, _ context: DriverContext) throws {
    // A decoded model has not been through the initialiser.
    let model = Model(duty: given.duty, frequency: given.frequency)
    period = Int64(1e9 / model.frequency)
    onTime = Int64(Double(period) * model.duty)
    try pin?.set(onTime > 0)
    if onTime == 0 || onTime == period {
      nextPeriod = nil
      context.cancelDeadline()
      try pin?.setBlanked(false)
    } else if nextPeriod == nil {
      try beginPeriod(at: context.now, context)
    }
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) throws {
    guard let nextPeriod else { return }
    if isInOnPart {
      isInOnPart = false
      try pin?.setBlanked(true)
      context.setDeadline(nextPeriod)
    } else {
      // Periods that a stall swallowed are skipped, not crammed in.
      let late = context.now.nanoseconds - nextPeriod.nanoseconds
      try beginPeriod(at: nextPeriod.advanced(byNanoseconds: late / period * period), context)
    }
  }

  private mutating func beginPeriod(at start: Instant, _ context: DriverContext) throws {
    isInOnPart = true
    nextPeriod = start.advanced(byNanoseconds: period)
    try pin?.setBlanked(false)
    context.setDeadline(start.advanced(byNanoseconds: onTime))
  }

  public func nextEvent(_ context: DriverContext) -> GuardTrip? {
    pin?.nextTrip()
  }
}
