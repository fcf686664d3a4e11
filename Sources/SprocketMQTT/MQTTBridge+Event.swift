extension MQTTBridge {
  /// What came from the broker, or what happened to the link. It will never gain a case.
  @frozen public enum Event: Hashable, Sendable, Codable {
    /// A message on a topic that the app subscribes to.
    case received(MQTTMessage)
    /// News of the link.
    case status(Status)
  }

  /// News of the link to a broker. Two are equal only if their counts are too.
  public struct Status: Hashable, Sendable, Codable, CustomStringConvertible {
    private let name: String
    /// How many messages were not sent. It is 0 for any other news.
    public private(set) var unsentCount: Int = 0

    /// The broker has accepted the app.
    public static var connected: Status { Status(name: "connected") }
    /// The broker has gone, or could not be reached at the start. The log says why, and the bridge keeps trying.
    public static var disconnected: Status { Status(name: "disconnected") }

    /// The broker did not confirm this many of the app's messages: it was away or too slow, or it refused them.
    public static func unsent(_ count: Int) -> Status { Status(name: "unsent", unsentCount: count) }

    public var description: String { unsentCount == 0 ? name : "\(name)(\(unsentCount))" }
  }
}

/// The news that an app is yet to hear. It is merged, so it takes no more room however much happens.
struct StatusQueue {
  private var isConnected: Bool?
  private var toldIsConnected: Bool?
  private var unsentCount: Int = 0

  mutating func note(isConnected: Bool) {
    self.isConnected = isConnected
  }

  mutating func noteUnsent(_ count: Int) {
    unsentCount += count
  }

  mutating func next() -> MQTTBridge.Status? {
    if isConnected != toldIsConnected {
      toldIsConnected = isConnected
      return isConnected == true ? .connected : .disconnected
    }
    defer { unsentCount = 0 }
    return unsentCount == 0 ? nil : .unsent(unsentCount)
  }
}
