/// A point on the monotonic clock, which starts at boot and which no change of the date moves.
///
/// Arithmetic saturates, so a wild duration from a wire or a file gives a far-off instant and never a trap.
public struct Instant: InstantProtocol, Codable, CustomStringConvertible, BitwiseCopyable {
  /// Nanoseconds since the clock's start.
  public var nanoseconds: Int64

  /// Makes the instant that is `nanoseconds` after the clock's start.
  @inlinable public init(nanoseconds: Int64) {
    self.nanoseconds = nanoseconds
  }

  /// The clock's start, and the time at which a simulation in virtual time begins.
  @inlinable public static var zero: Instant { Instant(nanoseconds: 0) }

  @inlinable public func advanced(by duration: Duration) -> Instant {
    advanced(byNanoseconds: duration.clampedNanoseconds)
  }

  @inlinable public func duration(to other: Instant) -> Duration {
    let (difference, overflow) = other.nanoseconds.subtractingReportingOverflow(nanoseconds)
    return .nanoseconds(overflow ? (other > self ? Int64.max : .min) : difference)
  }

  @inlinable public static func < (left: Instant, right: Instant) -> Bool { left.nanoseconds < right.nanoseconds }

  /// The instant that is `duration` later.
  @inlinable public static func + (instant: Instant, duration: Duration) -> Instant { instant.advanced(by: duration) }

  /// The instant that is `duration` earlier.
  @inlinable public static func - (instant: Instant, duration: Duration) -> Instant {
    instant.advanced(byNanoseconds: -max(duration.clampedNanoseconds, -.max))
  }

  /// The time from `earlier` to `later`.
  @inlinable public static func - (later: Instant, earlier: Instant) -> Duration { earlier.duration(to: later) }

  /// Moves `instant` on by `duration`.
  @inlinable public static func += (instant: inout Instant, duration: Duration) { instant = instant + duration }

  /// Seconds since the clock's start, to the microsecond.
  public var description: String {
    let microseconds = nanoseconds.magnitude / 1000
    return "\(nanoseconds < 0 ? "-" : "")\(microseconds / 1_000_000).\((microseconds % 1_000_000).padded(to: 6))s"
  }

  @inlinable package func advanced(byNanoseconds step: Int64) -> Instant {
    let (sum, overflow) = nanoseconds.addingReportingOverflow(step)
    return Instant(nanoseconds: overflow ? (step > 0 ? .max : .min) : sum)
  }
}

extension Duration {
  /// The duration in nanoseconds, or the nearest value that fits.
  @usableFromInline package var clampedNanoseconds: Int64 {
    guard self < .nanoseconds(Int64.max) else { return .max }
    guard self > .nanoseconds(Int64.min) else { return .min }
    let (seconds, attoseconds) = components
    return seconds * 1_000_000_000 + attoseconds / 1_000_000_000
  }
}
