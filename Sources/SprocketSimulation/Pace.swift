import SprocketCore

/// How a simulation's time follows the host's: stopped, in step, or some times faster.
package struct Pace: Sendable {
  package private(set) var speed: Int64 = 1
  package private(set) var isPaused: Bool = false
  /// Two times that correspond.
  private var anchor: (simulated: Instant, real: Instant)
  /// While paused, the time that a step may run on to.
  private var stepEnd: Instant = .zero

  package init(simulated: Instant, real: Instant) {
    anchor = (simulated, real)
  }

  /// The time that the simulation should have reached.
  package func simulatedTime(at real: Instant) -> Instant {
    guard !isPaused else { return stepEnd }
    return anchor.simulated + (real - anchor.real) * speed
  }

  /// When the simulation may reach a time. Nil for never, at this pace.
  package func realTime(of simulated: Instant) -> Instant? {
    guard !isPaused else { return simulated <= stepEnd ? .zero : nil }
    guard simulated != .never else { return nil }
    // Rounded up, so that the simulated time is due by then.
    return anchor.real.advanced(byNanoseconds: (simulated - anchor.simulated).clampedNanoseconds / speed + 1)
  }

  /// Changes the pace from now on. Time that the simulation had fallen behind by is not made up.
  package mutating func set(speed: Int64, isPaused: Bool, simulated: Instant, real: Instant) {
    (self.speed, self.isPaused, anchor, stepEnd) = (max(speed, 1), isPaused, (simulated, real), simulated)
  }

  /// Lets a paused simulation run on by this much.
  package mutating func step(by duration: Duration) {
    stepEnd += duration
  }
}
