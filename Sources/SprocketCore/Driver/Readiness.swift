/// What a descriptor is watched for, or ready for.
public struct Readiness: OptionSet, Sendable {
  public let rawValue: UInt8

  public init(rawValue: UInt8) {
    self.rawValue = rawValue
  }

  /// A read would not block.
  public static var reading: Readiness { Readiness(rawValue: 1) }
  /// A write would not block.
  public static var writing: Readiness { Readiness(rawValue: 2) }
  /// The device has gone or failed. This is reported whether or not it was asked for, and for as long as the
  /// descriptor is watched.
  public static var hangUp: Readiness { Readiness(rawValue: 4) }
}
