import SprocketCore

/// A value that is trusted only for a while after it was read.
///
/// Wire a `Deadline` to ``expiry`` and call ``expire(at:)`` when it comes, so that the frame changes on time.
public struct Fresh<Value> {
  /// How long a value is trusted.
  public var lifetime: Duration
  /// The last value, or nil if there has been none or it has expired.
  public private(set) var value: Value?
  /// When the value goes stale, or nil if there is none.
  public private(set) var expiry: Instant?

  /// Makes a holder with no value yet.
  public init(for lifetime: Duration) {
    self.lifetime = lifetime
  }

  /// Takes a new value. Nil, as from a failed sensor, keeps the old one until it expires.
  public mutating func update(_ value: Value?, at now: Instant) {
    guard let value else { return expire(at: now) }
    self.value = value
    expiry = now + lifetime
  }

  /// Whether there is no value that can be trusted at this time.
  public func isStale(at now: Instant) -> Bool {
    guard let expiry else { return true }
    // An expiry that is too far ahead was stored before a reboot, which restarted the clock.
    return now >= expiry || now + lifetime < expiry
  }

  /// Forgets the value if it is stale.
  public mutating func expire(at now: Instant) {
    if isStale(at: now) { (value, expiry) = (nil, nil) }
  }
}

extension Fresh: Equatable where Value: Equatable {}
extension Fresh: Hashable where Value: Hashable {}
extension Fresh: Sendable where Value: Sendable {}
extension Fresh: Codable where Value: Codable {}
