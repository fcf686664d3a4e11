import SprocketDrivers
import SprocketKinds

/// A broker for a bench, a script or the panel, with the app as its one client.
///
/// ```swift
/// let broker = try bench.device(MQTTBroker.self, "home")
/// broker.publish("18", to: "sprocket/simulated/set-point/set")
/// bench.advance(by: .seconds(1))
/// #expect(broker.retained["sprocket/simulated/set-point"] == "18")
/// ```
///
/// As a port, it takes lines of a topic, a space and a payload, and its traffic is the app's own messages in that form.
public final class SimulatedBroker: SimulatedPeer {
  /// How many messages it keeps for ``takeMessages()``, and how many may wait for the app.
  private static let limit: Int = 1024

  /// Whether the broker can be reached. When it cannot, it publishes the app's will.
  public var isPlugged: Bool = true {
    didSet { if !isPlugged { client?.disconnect() } }
  }
  /// The payload that the broker keeps for each topic.
  public private(set) var retained: [String: ByteString] = [:]

  private let report: SimulationContext.Reporter
  private var messages: ArraySlice<MQTTMessage> = []
  private weak var client: Connection?

  init(_ context: SimulationContext) {
    report = context.report
  }

  /// Whether the app is connected.
  public var isConnected: Bool { client?.isConnected == true }
  public var unreadCount: Int { client?.news.count ?? 0 }

  /// Publishes a message, as another client would. The app hears it at the bench's next action.
  public func publish(_ payload: ByteString, to topic: String, retained: Bool = false) {
    route(MQTTMessage(topic: topic, payload: payload, isRetained: retained), isFromApp: false)
  }

  /// What the app has published since the last call, with its will. Only the latest 1,024 are kept.
  public func takeMessages() -> [MQTTMessage] {
    defer { messages = [] }
    return Array(messages)
  }

  /// Drops the connection and forgets every retained message, as a broker with no storage does when it restarts.
  public func restart() {
    client?.disconnect()
    retained = [:]
  }

  public func send(_ bytes: [UInt8]) {
    for line in bytes.split(whereSeparator: { $0 == 0x0A || $0 == 0x0D }) {
      let topic: ArraySlice<UInt8> = line.prefix { $0 != 0x20 }
      guard let name = String(validating: topic, as: UTF8.self), Topics.isValid(topic: name) else {
        report("ignored a line that is no message; write a topic, a space and the payload")
        continue
      }
      publish(ByteString(line.dropFirst(topic.count + 1)), to: name)
    }
  }

  func makeTransport(_ greeting: Greeting, waker: Waker) -> any Transport {
    let connection: Connection = Connection(to: self, greeting, waker: waker)
    client = connection
    return connection
  }

  private func route(_ message: MQTTMessage, isFromApp: Bool) {
    if message.isRetained { retained[message.topic] = message.payload.isEmpty ? nil : message.payload }
    if isFromApp {
      if messages.count == Self.limit { messages.removeFirst() }
      messages.append(message)
    }
    guard let client, client.isConnected, client.news.count < Self.limit else { return }
    let isWanted: Bool = client.greeting.subscriptions.contains {
      ($0.wantsOwn || !isFromApp) && Topics.filter($0.filter, matches: message.topic)
    }
    if isWanted { client.tell(.message(MQTTMessage(topic: message.topic, payload: message.payload))) }
  }

  private final class Connection: Transport {
    let greeting: Greeting
    private(set) var news: ArraySlice<TransportNews> = []
    private(set) var isConnected: Bool = false
    private let broker: SimulatedBroker
    private let waker: Waker

    init(to broker: SimulatedBroker, _ greeting: Greeting, waker: Waker) {
      (self.broker, self.greeting, self.waker) = (broker, greeting, waker)
    }

    func tell(_ item: TransportNews) {
      news.append(item)
      waker.wake()
    }

    func connect() {
      guard broker.isPlugged else { return tell(.ended(Ending(reason: "it is unplugged"))) }
      isConnected = true
      tell(.connected)
      for subscription in greeting.subscriptions where subscription.wantsRetained {
        for (topic, payload) in broker.retained.sorted(by: { $0.key < $1.key })
        where Topics.filter(subscription.filter, matches: topic) {
          tell(.message(MQTTMessage(topic: topic, payload: payload, isRetained: true)))
        }
      }
    }

    func disconnect() {
      guard isConnected else { return }
      isConnected = false
      if let will = greeting.will { broker.route(will, isFromApp: true) }
      tell(.ended(Ending(reason: "the connection was lost; the app keeps trying")))
    }

    func nextNews() -> TransportNews? { news.popFirst() }

    var hasRoomToSpare: Bool { isConnected }

    func publish(_ outgoing: Outgoing) -> Bool {
      guard isConnected else { return false }
      let message: MQTTMessage = outgoing.message
      if outgoing.purpose == .app {
        broker.report(transmitted: Array("\(message.topic) \(message.payload)\n" as ByteString))
      }
      broker.route(message, isFromApp: true)
      return true
    }

    func close() -> Int {
      disconnect()
      return 0
    }

    /// Always the same, so that a run can be repeated.
    func randomShare() -> Double { 1 }
  }
}
