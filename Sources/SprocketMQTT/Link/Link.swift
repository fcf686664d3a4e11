import SprocketKinds

/// Keeps a connection to a broker: it tries again when one ends, and says in the log what has happened.
final class Link {
  enum News {
    case connected, disconnected
    case message(MQTTMessage)
    /// This many of the app's own messages were not confirmed.
    case unsent(Int)
  }

  private static let firstPause: Duration = .seconds(2)
  private static let longestPause: Duration = .seconds(30)
  /// Two clients with one id hold the connection in turn, each for as long as the other pauses. So only a connection
  /// that has outlasted any pause counts as a good one.
  private static let goodConnection: Duration = .seconds(60)
  private static let slowConnection: Duration = .seconds(10)

  private let transport: any Transport
  private let context: DriverContext
  private let probe: DeviceProbe
  private let title: String
  private let id: String
  private var connectedAt: Instant?
  private var pause: Duration = firstPause
  private var timesThrownOff: Int = 0
  private var lastReason: String?
  private var lastComplaint: Instant?
  private var unsent: Int = 0

  init(to device: Device<MQTTBroker>, as id: String, _ greeting: Greeting, _ context: DriverContext) throws {
    let waker: Waker = context.waker
    transport =
      try device.simulated?.makeTransport(greeting, waker: waker)
      ?? MosquittoTransport(to: device.spec, greeting, wake: { waker.wake() })
    (self.context, self.id, probe) = (context, id, device.probe)
    title = "\(device.title) (\(device.simulated == nil ? device.spec.address : "simulated"))"
    probe.note(state: "absent")
    connect()
  }

  var isConnected: Bool { connectedAt != nil }
  var hasRoomToSpare: Bool { isConnected && transport.hasRoomToSpare }

  func publish(_ outgoing: Outgoing) -> Bool { isConnected && transport.publish(outgoing) }

  /// From a quarter of `limit` to all of it.
  func randomDelay(upTo limit: Duration) -> Duration { limit * (0.25 + 0.75 * transport.randomShare()) }

  func connect() {
    context.setDeadline(context.now + Self.slowConnection, id: Timing.slowConnection.rawValue)
    transport.connect()
  }

  func noteSlowConnection() {
    if lastReason == nil { context.log.warning("\(title) has not answered yet; the app runs without it meanwhile") }
  }

  func nextNews() -> News? {
    guard unsent == 0 else {
      defer { unsent = 0 }
      return .unsent(unsent)
    }
    switch transport.nextNews() {
    case nil: return nil
    case .message(let message): return .message(message)
    case .refusal(let reason, let count):
      complain(reason)
      return .unsent(count)
    case .connected:
      context.cancelDeadline(id: Timing.slowConnection.rawValue)
      (connectedAt, lastReason) = (context.now, nil)
      probe.note(state: "connected")
      probe.note(news: MQTTBridge.Status.connected)
      context.log.info("connected to \(title) as '\(id)'")
      return .connected
    case .ended(let ending):
      note(ending)
      context.cancelDeadline(id: Timing.slowConnection.rawValue)
      context.setDeadline(context.now + randomDelay(upTo: pause), id: Timing.retry.rawValue)
      pause = min(pause * 2, Self.longestPause)
      return .disconnected
    }
  }

  private func note(_ ending: Ending) {
    unsent = ending.unsent
    probe.note(state: ending.needsAttention ? "unavailable" : "absent")
    if ending.reason != lastReason { context.log.warning("\(title): \(ending.reason)") }
    lastReason = ending.reason
    // A failed attempt between two drops means that the broker is restarting, and not that another client has our id.
    guard let since = connectedAt.take() else {
      timesThrownOff = 0
      return
    }
    probe.noteDisconnection()
    probe.note(news: MQTTBridge.Status.disconnected)
    if context.now - since >= Self.goodConnection { (pause, timesThrownOff) = (Self.firstPause, 0) }
    guard ending.wasThrownOff else { return }
    timesThrownOff += 1
    guard timesThrownOff % 10 == 3 else { return }
    context.log.error(
      "\(title) keeps dropping this app soon after it connects, so another device may also have the id '\(id)'; "
        + "give each its own 'id' in the wiring file")
  }

  /// Counts a failure, and logs at most one a second.
  func complain(_ message: @autoclosure () -> String, count: Int = 1) {
    for _ in 0..<count { probe.noteFailure() }
    if let lastComplaint, context.now - lastComplaint < .seconds(1) { return }
    lastComplaint = context.now
    context.log.warning("\(title): \(message())")
  }

  func close() {
    let count: Int = transport.close()
    if count > 0 { context.log.warning("\(title) had not confirmed \(count) of the app's messages at the stop") }
  }
}
