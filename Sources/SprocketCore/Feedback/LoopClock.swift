/// The clock of the loop that started the current effect, which in a test is virtual.
///
/// ```swift
/// try await Task.sleep(for: .seconds(5), clock: .loop)
/// ```
///
/// Outside an effect and the tasks within it, it is an ordinary monotonic clock, counted from its first use.
public struct LoopClock: Clock {
  private static let origin: SuspendingClock.Instant = .now

  private let sleepers: Sleepers? = Sleepers.current

  /// Makes the clock of the current effect.
  public init() {}

  public var now: Instant { sleepers?.clock() ?? .zero + Self.origin.duration(to: .now) }
  public var minimumResolution: Duration { .nanoseconds(1) }

  public func sleep(until deadline: Instant, tolerance: Duration? = nil) async throws {
    guard let sleepers else { return try await SuspendingClock().sleep(for: deadline - now, tolerance: tolerance) }
    try await sleepers.sleep(until: deadline)
  }
}

extension Clock where Self == LoopClock {
  /// The clock of the loop that started the current effect.
  public static var loop: LoopClock { LoopClock() }
}
