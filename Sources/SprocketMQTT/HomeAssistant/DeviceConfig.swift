/// The discovery message of a whole device. The members have the names of its keys.
struct DeviceConfig: Encodable {
  private struct Device: Encodable {
    let identifiers: [String]
    let name: String
    let model: String
  }

  /// What is read back from an earlier run's message.
  struct Components: Codable {
    let components: [String: Entity]
  }

  private let device: Device
  private let origin: [String: String] = ["name": "Sprocket"]
  private let availabilityTopic: String
  /// A command that could not be delivered at once must not be carried out later.
  private let messageExpiry: [String: Int] = ["seconds": 5]
  private let components: [String: Entity]

  private enum CodingKeys: String, CodingKey {
    case device, origin, components
    case availabilityTopic = "availability_topic"
    case messageExpiry = "message_expiry_interval"
  }

  init(_ components: [String: Entity], topics: Topics, model: String) {
    device = Device(identifiers: [topics.clientID], name: topics.id, model: model)
    (availabilityTopic, self.components) = (topics.status, components)
  }
}
