import SprocketDrivers
import SprocketKinds

/// The bridge's deadlines.
enum Timing: Int {
  case retry, slowConnection, quietStates, announcement
}

/// A bridge that has a broker. It sorts what comes in, and decides what goes out next.
final class RunningBridge {
  /// How many messages are sorted before the other wires have a turn.
  private static let messagesPerTurn: Int = 8
  private static let largestOwnMessage: Int = 65_536

  private let context: DriverContext
  private let probe: DeviceProbe
  private let topics: Topics
  private let filters: [String]
  private let link: Link
  private let relay: ControlRelay
  private let announcer: Announcer?
  private var statuses: StatusQueue = StatusQueue()
  private var owesOnline: Bool = false
  private var isAnnouncementDue: Bool = false

  init(_ device: Device<MQTTBroker>, filters: [String], _ context: DriverContext) throws {
    let programName: String = try context.host.programName
    let topics: Topics = Topics(id: device.spec.id ?? DefaultID.make(for: programName))
    (self.context, self.filters, self.topics, probe) = (context, filters, topics, device.probe)
    relay = ControlRelay(topics: topics, context)
    try relay.check(filters, of: device.title)
    announcer = device.spec.discoveryPrefix.map {
      Announcer(of: context.controls.specs, topics: topics, prefix: $0, model: programName)
    }
    let greeting: Greeting = Greeting(
      clientID: topics.clientID, will: topics.status(isOnline: false),
      subscriptions: [relay.subscription] + (announcer?.subscriptions ?? []) + filters.map { Subscription($0) })
    link = try Link(to: device, as: topics.id, greeting, context)
  }

  // MARK: Coming in

  func nextEvent() -> MQTTBridge.Event? {
    for _ in 0..<Self.messagesPerTurn {
      if let status = statuses.next() { return .status(status) }
      guard context.controls.hasRoom else { break }
      guard let news = link.nextNews() else { return nil }
      if let message = take(news) { return .received(message) }
    }
    context.markReady()
    return nil
  }

  /// Returns a message that is for the app.
  private func take(_ news: Link.News) -> MQTTMessage? {
    switch news {
    case .message(let message): return sort(message)
    case .unsent(let count): statuses.noteUnsent(count)
    case .connected:
      statuses.note(isConnected: true)
      owesOnline = true
      announce()
    case .disconnected:
      statuses.note(isConnected: false)
      relay.pause()
    }
    return nil
  }

  private func sort(_ message: MQTTMessage) -> MQTTMessage? {
    let isForApp: Bool = filters.contains { Topics.filter($0, matches: message.topic) }
    if isForApp { record(message, isSent: false) } else { probe.count(message.size, isSent: false) }
    switch announcer?.hear(message) {
    case .birth where !isAnnouncementDue:
      isAnnouncementDue = true
      // A random delay keeps many boards from all answering at once.
      context.setDeadline(context.now + link.randomDelay(upTo: .seconds(2)), id: Timing.announcement.rawValue)
    case .olderConfig: context.wakeAtEndOfTurn()
    default: break
    }
    if !isForApp, relay.obey(message) == .noSuchControl {
      link.complain("a command came on \(message.topic.prefix(200)), and the app has no such control")
    }
    return isForApp ? message : nil
  }

  // MARK: Going out

  func publish(_ messages: [MQTTMessage]) {
    for message in messages {
      if let mistake = Self.mistake(in: message) {
        link.complain("the app's message on '\(message.topic.prefix(200))' \(mistake)")
      } else if link.publish(Outgoing(message, purpose: .app)) {
        record(message, isSent: true)
        continue
      }
      probe.note(lostOutput: message.size)
      statuses.noteUnsent(1)
    }
  }

  private static func mistake(in message: MQTTMessage) -> String? {
    guard message.size <= largestOwnMessage else { return "is over \(largestOwnMessage) bytes; send less at once" }
    return Topics.isValid(topic: message.topic) ? nil : "has no valid topic; leave out '+', '#' and control characters"
  }

  /// Only the app's own messages go into recordings. A control's value may be a secret that its wire redacts.
  private func record(_ message: MQTTMessage, isSent: Bool) {
    let line: ByteString = "\(message.topic) \(message.payload)\n"
    line.withBytes { probe.note(UnsafeRawBufferPointer($0), isSent: isSent) }
  }

  private func announce() {
    announcer?.announce()
    relay.resendStates()
    context.wakeAtEndOfTurn()
  }

  func wake(_ timing: Timing?) {
    switch timing {
    case .retry: link.connect()
    case .slowConnection: link.noteSlowConnection()
    case .announcement:
      isAnnouncementDue = false
      announcer?.noteBirth()
      if link.isConnected { announce() }
    case .quietStates, nil: flush()
    }
  }

  /// Sends what is waiting, while the link has room. `online` goes after the states, so that no client mistakes an
  /// earlier run's retained states for current ones.
  func flush() {
    while link.hasRoomToSpare, let outgoing = announcer?.next() ?? relay.nextState() ?? nextAfterStates() {
      if link.publish(outgoing) { probe.count(outgoing.message.size, isSent: true) }
    }
    let lost: Int = relay.takeLostEventCount()
    if lost > 0 {
      link.complain("\(lost) events of controls were not sent, because the broker is too slow", count: lost)
    }
  }

  private func nextAfterStates() -> Outgoing? {
    guard owesOnline else { return relay.nextEvent() }
    owesOnline = false
    return Outgoing(topics.status(isOnline: true), purpose: .announcement)
  }

  func stop() {
    relay.hurry()
    flush()
    link.close()
  }
}
