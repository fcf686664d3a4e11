import CMosquitto
import Glibc
import SprocketKinds

/// One connection from its start to its end, on the broker's thread.
final class Session {
  private typealias Time = ContinuousClock.Instant

  /// libmosquitto's own queue has no bound, so it is given no more than this many messages at a time.
  private static let unfinishedLimit: Int = 16
  /// A wait that overruns by this much shows that the process was suspended.
  private static let longestOverrun: Duration = .seconds(3)
  /// A suspension within one wait goes unseen, so no wait is longer than this.
  private static let longestWait: Duration = .seconds(4)
  private static let lastWords: Duration = .milliseconds(300)

  private let broker: MQTTBroker
  private let greeting: Greeting
  private let mailbox: Mailbox
  private var keepAlive: Duration
  /// What the library has yet to finish, by its ids.
  private var unfinished: [Int32: (topic: String, purpose: Outgoing.Purpose?)] = [:]
  private var heardAt: Time = .now
  private var askedLoopAt: Time = .now
  private var hasLoopHung: Bool = false

  init(_ broker: MQTTBroker, _ greeting: Greeting, _ mailbox: Mailbox) {
    (self.broker, self.greeting, self.mailbox, keepAlive) = (broker, greeting, mailbox, broker.keepAlive)
  }

  /// A ping goes out after one keep-alive, so a broker that is there has answered well within this.
  private var isSilent: Bool { .now - heardAt > keepAlive * 1.75 }
  private var isClosing: Bool { mailbox.with { $0.isClosing } }

  func run() -> Ending {
    guard let client = Client(id: greeting.clientID) else { return .cannotStart }
    let password: String?
    do { password = try Password.read(for: broker) } catch { return .unusable(error.description) }
    if let problem = broker.caFileProblem { return .unusable(problem) }
    do {
      try client.connect(to: broker, password: password, will: greeting.will)
      heardAt = .now
      while client.answer == nil, !isSilent, !isClosing { try client.awaitAnswer() }
    } catch {
      return .failedToConnect(to: broker, error, answer: client.answer, errorLines: client.errorLines)
    }
    guard let answer = client.answer else { return .silence }
    guard answer == 0 else { return .refused(by: broker, answer) }
    do { return try converse(client) } catch { return .lost(error) }
  }

  private func converse(_ client: Client) throws(Client.Failure) -> Ending {
    (keepAlive, heardAt, askedLoopAt) = (client.imposedKeepAlive ?? keepAlive, .now, .now)
    client.onMessage = { [unowned self] in post(.message($0), size: $0.size) }
    for subscription in greeting.subscriptions {
      unfinished[try client.subscribe(subscription)] = (subscription.filter, nil)
    }
    mailbox.with { $0.isConnected = true }
    post(.connected)
    while !isClosing {
      try step(client, waitingUpTo: min(keepAlive / 8, Self.longestWait))
      guard isLoopAlive() else {
        // Commands that waited through a hang are stale. Closing the socket has the broker publish the will.
        mailbox.with { $0.incoming = Mailbox.Queue() }
        return .hang
      }
      if isSilent { return .silence }
    }
    let limit: Time = .now + Self.lastWords
    while !unfinished.isEmpty || mailbox.with({ !$0.outgoing.elements.isEmpty }), .now < limit {
      try step(client, waitingUpTo: limit - .now)
    }
    try client.disconnectWithWill()
    return .stop
  }

  private func step(_ client: Client, waitingUpTo limit: Duration) throws(Client.Failure) {
    let hasSent: Bool = try sendQueued(client)
    let events: Int32 = POLLIN | (client.wantsToWrite ? POLLOUT : 0)
    let end: Time = .now + (hasSent ? .zero : limit)
    let ready: Int32 = mailbox.wait(for: end - .now, socket: client.socket, events: events)
    if .now - end > Self.longestOverrun {
      hasLoopHung = true
      return
    }
    if ready & POLLIN != 0 { heardAt = .now }
    try client.serve(isReadable: ready & ~POLLOUT != 0)
    for (id, reason) in client.finished {
      guard let (topic, purpose) = unfinished.removeValue(forKey: id) else { continue }
      finish(topic, purpose, refusal: reason < 0x80 ? nil : String(cString: mosquitto_reason_string(reason)))
    }
    client.finished.removeAll(keepingCapacity: true)
  }

  // MARK: Sending

  /// Returns whether there was anything that could be sent.
  private func sendQueued(_ client: Client) throws(Client.Failure) -> Bool {
    var count: Int = 0
    while count < Self.unfinishedLimit, unfinished.count < Self.unfinishedLimit, let outgoing = takeQueued() {
      count += 1
      do {
        unfinished[try client.publish(outgoing)] = (outgoing.message.topic, outgoing.purpose)
      } catch {
        guard [MOSQ_ERR_OVERSIZE_PACKET, MOSQ_ERR_QOS_NOT_SUPPORTED].contains(error.code) else { throw error }
        finish(outgoing.message.topic, outgoing.purpose, refusal: error.text)
      }
    }
    return count > 0
  }

  private func takeQueued() -> Outgoing? {
    let (outgoing, madeRoom): (Outgoing?, Bool) = mailbox.with { state in
      let outgoing: Outgoing? = state.outgoing.pop()
      guard state.loopAwaitsRoom, !state.outgoing.isHalfFull else { return (outgoing, false) }
      state.loopAwaitsRoom = false
      return (outgoing, true)
    }
    if madeRoom { mailbox.wakeLoop() }
    return outgoing
  }

  /// - Parameter purpose: Nil for a subscription.
  private func finish(_ topic: String, _ purpose: Outgoing.Purpose?, refusal: String?) {
    if purpose == .app { mailbox.with { $0.unconfirmed -= 1 } }
    guard let refusal else { return }
    let what: String = purpose == nil ? "the subscription to" : "a message on"
    let reason: String = "it refused \(what) \(topic) (\(refusal.lowercased())); check the broker's ACL and limits"
    post(.refusal(reason, unsent: purpose == .app ? 1 : 0))
  }

  // MARK: Minding the loop

  /// Waits for room, so that a flood slows the broker down and is not lost.
  private func post(_ news: TransportNews, size: Int = 0) {
    while !hasLoopHung {
      let isDone: Bool = mailbox.with { state in
        state.threadAwaitsRoom = state.incoming.isFull
        if !state.threadAwaitsRoom { state.incoming.push(news, size: size) }
        return !state.threadAwaitsRoom || state.isClosing
      }
      guard !isDone else { return mailbox.wakeLoop() }
      if isLoopAlive() { mailbox.wait(for: keepAlive / 8) }
    }
  }

  /// This thread's pings would keep a hung app online for ever, so it regularly checks that the loop still answers.
  private func isLoopAlive() -> Bool {
    guard !hasLoopHung, .now - askedLoopAt >= keepAlive / 2 else { return !hasLoopHung }
    askedLoopAt = .now
    hasLoopHung = mailbox.with { state in
      defer { state.awaitsSignOfLife = true }
      return state.awaitsSignOfLife && !state.isClosing
    }
    mailbox.wakeLoop()
    return !hasLoopHung
  }
}
