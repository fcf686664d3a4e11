import SprocketKinds

/// A part's handle on a channel that the wiring file calls `[pwm.NAME]`.
public struct PWMDevice: PartDevice {
  private let link: PartLink

  /// The time from one pulse to the next, which the wiring file sets.
  public let period: Duration

  public static func claim(_ name: String, for part: some Part) -> Claim { PWMSpec.claim(name, for: part) }

  public init(_ name: String, for part: some Part, task: PartTask, _ context: DriverContext) throws {
    let (link, spec): (PartLink, PWMSpec) = try PWMSpec.link(name, task: task, context)
    self.link = link
    link.transfer.value = .nan  // No duty has been set yet.
    period = .nanoseconds(spec.period)
  }

  /// Sets the part of each period that the output is on. It is held to between 0 and 1, and NaN is off.
  public func set(duty: Double) async throws {
    try link.prepare(reading: 0).value = duty.isNaN ? 0 : min(max(duty, 0), 1)
    try await link.perform()
  }

  /// Reads the channel back, and throws unless it is still running with the duty that was last set.
  public func check() async throws {
    // The transfer keeps its value, which is the duty to compare with.
    guard try !link.prepare(reading: 1).value.isNaN else { return }
    try await link.perform()
  }

  /// Waits for at least this long.
  public func wait(_ duration: Duration) async throws { try await link.task.wait(duration) }
}
