import SprocketDrivers
import SprocketKinds

extension MQTTBridge {
  /// The messages that the current event publishes.
  public struct Model: CommandModel, Sendable, Codable {
    var outbox: [MQTTMessage] = []

    /// Makes a model that publishes nothing.
    public init() {}

    /// Publishes a message. One that cannot go now is not kept for later: the app hears ``Status/unsent(_:)``.
    public mutating func publish(_ message: MQTTMessage) {
      outbox.append(message)
    }

    /// Publishes text, as in `publish("level \(level)", to: "tank/news")`.
    public mutating func publish(_ payload: ByteString, to topic: String, retained: Bool = false) {
      publish(MQTTMessage(topic: topic, payload: payload, isRetained: retained))
    }

    /// The model has no levels.
    public struct Summary: Equatable {}

    public var summary: Summary { Summary() }
    public var hasCommands: Bool { !outbox.isEmpty }

    public mutating func clearCommands() {
      outbox.removeAll(keepingCapacity: true)
    }

    private enum CodingKeys: CodingKey {}
  }
}
