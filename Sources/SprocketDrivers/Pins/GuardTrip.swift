import SprocketCore

/// A guard in the wiring file has overruled the app. As a pattern, a member matches whatever its ``pin``.
public struct GuardTrip: Hashable, Sendable, Codable, CustomStringConvertible {
  private let name: ShortName

  /// The position of the pin among those of its driver.
  public private(set) var pin: Int = 0

  /// The output stays off because one that it is interlocked with is on. It goes on when that is no longer so.
  public static var interlock: GuardTrip { GuardTrip(name: "interlock") }
  /// The output was on for its `max-on`. It stays off until the app has switched it off and on again.
  public static var maxOn: GuardTrip { GuardTrip(name: "maxOn") }

  func on(pin: Int) -> GuardTrip { GuardTrip(name: name, pin: pin) }

  /// Matches by the kind of guard.
  public static func ~= (pattern: GuardTrip, trip: GuardTrip) -> Bool { pattern.name == trip.name }

  public var description: String { name.description }
}
