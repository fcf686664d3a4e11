/// What became of an event that another thread sent.
public struct SendResult: Hashable, Sendable, CustomStringConvertible {
  private let name: ShortName

  /// It is queued.
  public static var sent: SendResult { SendResult(name: "sent") }
  /// It is not queued, because the loop is behind. Try again later.
  public static var full: SendResult { SendResult(name: "full") }
  /// It is not queued, because the loop has stopped.
  public static var stopped: SendResult { SendResult(name: "stopped") }

  public var description: String { name.description }
}
