import SprocketKinds

/// A calendar clock that runs with the poller's and can be set. It starts synchronised, at 2030-01-01 00:00 UTC.
package final class SimulatedClock: ClockHardware {
  private let poller: SimulatedPoller
  /// The calendar clock less the monotonic one.
  private var offset: Int64
  private var steps: Int = 0

  /// Whether a driver has opened the clock.
  package private(set) var isWatched: Bool = false
  package var isSynchronised: Bool = true
  /// The time zone: seconds ahead of UTC at some Unix time.
  package var zone: (Int64) -> Int = { _ in 0 }

  package init(poller: SimulatedPoller) {
    self.poller = poller
    offset = 1_893_456_000 * 1_000_000_000 - poller.now.nanoseconds
  }

  package var unixNanoseconds: Int64 { poller.now.advanced(byNanoseconds: offset).nanoseconds }

  /// Takes the time and the time zone of a real clock.
  package func follow(_ real: any ClockHardware) {
    offset = real.unixNanoseconds - poller.now.nanoseconds
    zone = real.utcOffset(atUnixSeconds:)
  }

  /// Steps the clock, and gives it the reading's offset from UTC as its zone.
  package func set(_ time: LocalTime) {
    set(unixSeconds: time.unixSeconds)
    zone = { _ in time.utcOffset }
  }

  package func set(unixSeconds: Int64) {
    offset = (.seconds(unixSeconds) - (poller.now - .zero)).clampedNanoseconds
    steps += 1
  }

  package func jump(by duration: Duration) {
    offset = (.nanoseconds(offset) + duration).clampedNanoseconds
    steps += 1
  }

  package func utcOffset(atUnixSeconds seconds: Int64) -> Int { zone(seconds) }

  package func watchSteps() -> any ClockStepWatch {
    isWatched = true
    return ChangeWatch(poller: poller) { self.steps }
  }

}

extension ChangeWatch: ClockStepWatch {
  package func acknowledge() { drain() }
}
