/// Joins loops that are otherwise independent. Each message reaches every receiver, in the order it was sent.
///
/// ```swift
/// Wire(alarms.sender, activities: Alarm.self)      // in one loop, whose reducer calls context.emit(Alarm())
/// Wire(alarms.receiver, event: Event.alarm)        // in any number of others
/// ```
///
/// A sender never waits, so two loops that talk to each other cannot deadlock.
public final class Channel<Message: Sendable>: Sendable {
  /// Messages did not reach a receiver that was too far behind.
  public struct Loss: Hashable, Sendable, Codable {
    /// How many.
    public let count: Int

    /// Makes a loss, for a test to send.
    public init(count: Int) {
      self.count = count
    }
  }

  private struct Subscriber {
    weak var inbox: Inbox<Message>?
  }

  private let capacity: Int
  private let subscribers: Locked<[Subscriber]> = Locked([])

  /// Makes a channel on which each receiver may be up to `capacity` messages behind.
  public init(capacity: Int = 256) {
    self.capacity = capacity
  }

  /// A new driver that emits each message sent from now on.
  public var receiver: some Driver<Never, Message> {
    let inbox = Inbox<Message>(capacity: capacity)
    subscribers.withLock { $0 = $0.filter { $0.inbox != nil } + [Subscriber(inbox: inbox)] }
    return inbox
  }

  /// A driver that sends each model it is shown. It logs a loss, and emits it.
  public var sender: some Driver<Message, Loss> { Sender(channel: self) }

  /// Sends from any thread. The result is ``SendResult/full`` if some receiver had no room; the others still get it.
  public func send(_ message: Message) -> SendResult {
    subscribers.withLock { subscribers in
      subscribers.reduce(.sent) { $1.inbox?.send(message) == .full ? .full : $0 }
    }
  }

  private struct Sender: Driver {
    let channel: Channel
    var lostCount: Int = 0

    mutating func render(_ message: Message, _ context: DriverContext) {
      guard channel.send(message) == .full else { return }
      lostCount += 1
      context.markReady()
    }

    mutating func nextEvent(_ context: DriverContext) -> Loss? {
      guard lostCount > 0 else { return nil }
      context.log.warning("\(lostCount) messages on a channel of \(Message.self) found a receiver full")
      defer { lostCount = 0 }
      return Loss(count: lostCount)
    }
  }
}
