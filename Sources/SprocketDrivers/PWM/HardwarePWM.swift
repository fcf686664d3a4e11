import SprocketKinds

/// Pulse-width modulation by the board's own hardware, for fans, motors and dimmers. Its model is the duty, from 0 to 1.
///
/// The kernel keeps a channel running after its app has gone, so the channel is set to its safe duty however the app ends.
/// It is read back every 10 s, and set up again if something else has changed, disabled or removed it.
public struct HardwarePWM: OutputPart {
  public var showing: Showing<Double>

  /// Drives the channel that the wiring file calls `[pwm.NAME]`.
  public init(_ name: String) {
    showing = Showing(name, checkingEvery: .seconds(10))
  }

  public func show(_ duty: Double, on channel: PWMDevice) async throws {
    try await channel.set(duty: duty)
  }

  public func check(_ channel: PWMDevice) async throws {
    try await channel.check()
  }

  public func simulate() -> SimulatedChip { Simulated() }
}
