/// Where an app and its drivers say what happened. A message below the level in force is never built.
public struct Log: Sendable {
  /// How much a message matters.
  public struct Level: Comparable, Hashable, Sendable, CustomStringConvertible {
    private let rank: Int
    public let description: String

    /// Detail for someone who is hunting a fault.
    public static let debug: Level = Level(rank: 0, description: "debug")
    /// Something normal that is worth a line.
    public static let info: Level = Level(rank: 1, description: "info")
    /// Something wrong that the app carries on through.
    public static let warning: Level = Level(rank: 2, description: "warning")
    /// Something that needs a person.
    public static let error: Level = Level(rank: 3, description: "error")

    package static let all: [Level] = [.debug, .info, .warning, .error]

    /// A message as it is written wherever nothing else shows its level.
    package func line(_ message: String) -> String { "\(description): \(message)" }

    public static func < (left: Level, right: Level) -> Bool { left.rank < right.rank }
  }

  private let threshold: Level
  private let sink: @Sendable (Level, String) -> Void

  package init(threshold: Level, sink: @escaping @Sendable (Level, String) -> Void) {
    self.threshold = threshold
    self.sink = sink
  }

  /// Logs one line. Control characters in it are escaped, so text from a device cannot forge another.
  public func callAsFunction(_ level: Level, _ message: @autoclosure () -> String) {
    if level >= threshold { sink(level, message().printable) }
  }

  /// Logs at ``Level/debug``.
  public func debug(_ message: @autoclosure () -> String) { self(.debug, message()) }

  /// Logs at ``Level/info``.
  public func info(_ message: @autoclosure () -> String) { self(.info, message()) }

  /// Logs at ``Level/warning``.
  public func warning(_ message: @autoclosure () -> String) { self(.warning, message()) }

  /// Logs at ``Level/error``.
  public func error(_ message: @autoclosure () -> String) { self(.error, message()) }
}
