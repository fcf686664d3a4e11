/// Gathers what is wrong with an app's settings, in ``App/checkSettings(_:)``.
///
/// ```swift
/// func checkSettings(_ check: inout SettingsCheck<Settings>) {
///   check.require(\.pulsesPerLitre, atLeast: 1)
///   check.require(\.low, settings.low < settings.high, fix: "make it less than 'high'")
/// }
/// ```
public struct SettingsCheck<Settings> {
  package struct Failure {
    /// The names of the properties that lead to the value.
    package let path: [String]
    package let value: String
    package let fix: String
  }

  private let settings: Settings
  package private(set) var failures: [Failure] = []

  package init(of settings: Settings) {
    self.settings = settings
  }

  /// Refuses a setting unless a condition holds. `fix` tells the person who wrote it what to do.
  public mutating func require<Value>(_ key: KeyPath<Settings, Value>, _ holds: Bool, fix: @autoclosure () -> String) {
    guard !holds else { return }
    // A key path describes itself as `\Settings.tank.litres`.
    let path = key.debugDescription.split(separator: ".").dropFirst().map { String($0.prefix { !"?![".contains($0) }) }
    failures.append(Failure(path: path, value: Self.written(settings[keyPath: key]), fix: fix()))
  }

  /// Refuses a setting that is outside a range.
  public mutating func require<Value>(_ key: KeyPath<Settings, Value>, in range: ClosedRange<Value>) {
    let (low, high) = (Self.written(range.lowerBound), Self.written(range.upperBound))
    require(key, range.contains(settings[keyPath: key]), fix: "write a value from \(low) to \(high)")
  }

  /// Refuses a setting that is below a limit.
  public mutating func require<Value: Comparable>(_ key: KeyPath<Settings, Value>, atLeast limit: Value) {
    require(key, settings[keyPath: key] >= limit, fix: "write \(Self.written(limit)) or more")
  }

  private static func written(_ value: some Any) -> String {
    (value as? Duration).map { "\"\($0.written)\"" } ?? "\(value)"
  }
}
