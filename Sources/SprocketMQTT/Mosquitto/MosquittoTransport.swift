import SprocketKinds

/// The loop's side of a real broker.
///
/// libmosquitto blocks while it looks up a name, connects and loads certificates, and it allocates for every message.
/// So it runs on a thread of its own, which the loop never waits for but briefly at a stop.
final class MosquittoTransport: Transport {
  /// How long a stop waits for the last messages to leave.
  private static let patience: Duration = .milliseconds(400)

  private let mailbox: Mailbox

  init(to broker: MQTTBroker, _ greeting: Greeting, wake: @escaping @Sendable () -> Void) throws {
    let mailbox: Mailbox = try Mailbox(wakeLoop: wake)
    self.mailbox = mailbox
    try startThread { Self.serve(broker, greeting, mailbox) }
  }

  private static func serve(_ broker: MQTTBroker, _ greeting: Greeting, _ mailbox: Mailbox) {
    while !mailbox.with({ $0.isClosing }) {
      guard mailbox.with({ $0.wantsConnection }) else {
        mailbox.wait(for: nil)
        continue
      }
      var ending: Ending = Session(broker, greeting, mailbox).run()
      mailbox.with { state in
        (ending.unsent, state.outgoing) = (state.unconfirmed, Mailbox.Queue())
        (state.wantsConnection, state.isConnected) = (false, false)
        state.incoming.push(.ended(ending), size: 0)
      }
      mailbox.wakeLoop()
    }
  }

  func connect() {
    mailbox.with { ($0.wantsConnection, $0.unconfirmed) = (true, 0) }
    mailbox.wakeThread()
  }

  func nextNews() -> TransportNews? {
    let (news, madeRoom): (TransportNews?, Bool) = mailbox.with { state in
      state.awaitsSignOfLife = false
      let news: TransportNews? = state.incoming.pop()
      guard state.threadAwaitsRoom, !state.incoming.isHalfFull else { return (news, false) }
      state.threadAwaitsRoom = false
      return (news, true)
    }
    if madeRoom { mailbox.wakeThread() }
    return news
  }

  var hasRoomToSpare: Bool {
    mailbox.with { state in
      state.loopAwaitsRoom = state.outgoing.isHalfFull
      return state.isConnected && !state.loopAwaitsRoom
    }
  }

  func publish(_ outgoing: Outgoing) -> Bool {
    let place: Int? = mailbox.with { state in
      guard state.isConnected, !state.outgoing.isFull else { return nil }
      state.outgoing.push(outgoing, size: outgoing.message.size)
      if outgoing.purpose == .app { state.unconfirmed += 1 }
      return state.outgoing.elements.count
    }
    if place == 1 { mailbox.wakeThread() }
    return place != nil
  }

  /// A thread that is still connecting may be in a call that takes minutes, and is left to end by itself.
  func close() -> Int {
    let wasConnected: Bool = mailbox.with { state in
      state.isClosing = true
      return state.isConnected
    }
    mailbox.wakeThread()
    guard wasConnected else { return 0 }
    let limit: ContinuousClock.Instant = .now + Self.patience
    while mailbox.with({ $0.isConnected }), .now < limit { sleepThread(for: .milliseconds(2)) }
    return mailbox.with { $0.unconfirmed }
  }

  func randomShare() -> Double { .random(in: 0...1) }
}
