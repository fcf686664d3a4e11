import SprocketDrivers
import SprocketJSON

/// One MQTT message.
public struct MQTTMessage: Hashable, Sendable, Codable {
  /// Where it is published.
  public var topic: String
  /// What it holds.
  public var payload: ByteString
  /// For a message to publish, whether the broker should keep it for later subscribers. For one that was received,
  /// whether the broker had kept it, in which case it may be old.
  public var isRetained: Bool

  /// Makes a message.
  public init(topic: String, payload: ByteString, isRetained: Bool = false) {
    (self.topic, self.payload, self.isRetained) = (topic, payload, isRetained)
  }

  /// Makes a message that holds a value as JSON.
  public init(topic: String, json value: some Encodable, isRetained: Bool = false) throws {
    self.init(topic: topic, payload: ByteString(try JSONText.encode(value)), isRetained: isRetained)
  }

  /// The payload as text, or nil if it is not UTF-8.
  public var text: String? { payload.withBytes { String(validating: $0, as: UTF8.self) } }

  /// Reads the payload as JSON.
  /// - Throws: An error that says where the payload is not JSON, or does not fit the type.
  public func json<Value: Decodable>(as type: Value.Type) throws -> Value {
    try JSONText.decode(type, from: Array(payload))
  }

  var size: Int { topic.utf8.count + payload.count }
}
