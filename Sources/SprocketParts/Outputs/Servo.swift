import SprocketCore
import SprocketDrivers

/// A hobby servo on a hardware PWM channel. Its model is an angle in degrees, or nil for no pulses, which leaves most
/// servos limp.
public struct Servo: OutputPart {
  public var showing: Showing<Double?>
  private let degrees: ClosedRange<Double>
  private let pulses: ClosedRange<Duration>

  /// Drives the servo that the wiring file calls `[pwm.NAME]`, usually with `frequency = "50Hz"`.
  /// - Parameters:
  ///   - name: The device's name.
  ///   - degrees: The angles at the two ends of its travel. An angle beyond them goes to the end.
  ///   - pulses: The pulses for those angles. Many servos go further than the default, but some strain if they are told to.
  public init(
    _ name: String, degrees: ClosedRange<Double> = 0...180,
    pulses: ClosedRange<Duration> = .milliseconds(1) ... .milliseconds(2)
  ) {
    showing = Showing(name, checkingEvery: .seconds(10))
    self.degrees = degrees
    self.pulses = pulses
  }

  public func setUp(_ channel: PWMDevice) async throws {
    guard (degrees.upperBound - degrees.lowerBound).isNormal, pulses.lowerBound > .zero else {
      throw Fault(.configuration, "a servo needs two different angles, and pulses longer than zero")
    }
    guard pulses.upperBound < channel.period else {
      throw Fault(.configuration, "its longest pulse does not fit in a period; give it frequency = \"50Hz\"")
    }
  }

  public func show(_ angle: Double?, on channel: PWMDevice) async throws {
    guard let angle, !angle.isNaN else { return try await channel.set(duty: 0) }
    let share: Double = min(max((angle - degrees.lowerBound) / (degrees.upperBound - degrees.lowerBound), 0), 1)
    let (least, most): (Double, Double) = (pulses.lowerBound / channel.period, pulses.upperBound / channel.period)
    try await channel.set(duty: least + share * (most - least))
  }

  public func check(_ channel: PWMDevice) async throws {
    try await channel.check()
  }

  public func simulate() -> SimulatedChip { Simulated(degrees: degrees, pulses: pulses) }
}
