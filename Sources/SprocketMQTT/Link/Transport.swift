/// The way to a broker, real or simulated, as the loop sees it. Only `close` may wait.
///
/// It makes one connection at a time, and each starts clean: nothing is kept from one for the next.
protocol Transport: AnyObject {
  /// Starts an attempt, which ends with ``TransportNews/ended(_:)`` sooner or later.
  func connect()
  /// The oldest news. The driver is woken when there is some.
  func nextNews() -> TransportNews?
  /// Whether the queue of messages to send is less than half full. If not, the driver is woken when it is.
  var hasRoomToSpare: Bool { get }
  /// Queues a message, or returns false.
  func publish(_ outgoing: Outgoing) -> Bool
  /// Sends what is queued, has the broker publish the will, and waits a moment for that.
  /// - Returns: How many of the app's own messages were left unconfirmed.
  func close() -> Int
  /// A number from 0 to 1, by which devices spread out in time.
  func randomShare() -> Double
}

enum TransportNews {
  case connected
  case message(MQTTMessage)
  /// The broker refused something, and the connection goes on.
  case refusal(String, unsent: Int)
  case ended(Ending)
}

/// Why a connection, or an attempt at one, has ended.
struct Ending {
  /// The cause and the fix.
  let reason: String
  /// Whether the other end closed a working connection, as a broker does when another client takes the same id.
  var wasThrownOff: Bool = false
  /// Whether someone must change something before a connection can work.
  var needsAttention: Bool = false
  /// How many of the app's own messages were left unconfirmed.
  var unsent: Int = 0
}

/// What is said to the broker at the start of each connection.
struct Greeting {
  let clientID: String
  var will: MQTTMessage?
  var subscriptions: [Subscription] = []
}

struct Subscription {
  let filter: String
  let wantsRetained: Bool
  /// Whether what this client publishes comes back to it.
  let wantsOwn: Bool

  init(_ filter: String, wantsRetained: Bool = true, wantsOwn: Bool = true) {
    (self.filter, self.wantsRetained, self.wantsOwn) = (filter, wantsRetained, wantsOwn)
  }
}

/// A message on its way to the broker.
struct Outgoing {
  enum Purpose {
    case app, announcement, state, event
  }

  let message: MQTTMessage
  let purpose: Purpose

  init(_ message: MQTTMessage, purpose: Purpose) {
    (self.message, self.purpose) = (message, purpose)
  }

  /// The QoS. States and events go at 0: a state is sent again at each connection anyway, and an event must never be
  /// repeated. The rest go at 1, so that a broker which forbids them says so.
  var quality: Int32 { purpose == .state || purpose == .event ? 0 : 1 }
}
