import SprocketKinds

/// Tells Home Assistant which controls the device has, and which it no longer has.
///
/// Leaving an entity out of the config does not remove it. It must be named in a removal, and that works only while
/// Home Assistant has it loaded. So the announcer compares its config with the one that the broker kept from an earlier
/// run, and sends a removal at once. In case Home Assistant was not running then, it also keeps the dropped entities on
/// the broker. At Home Assistant's next start it has them loaded and removed, and then forgets them.
final class Announcer {
  enum Heard {
    /// Home Assistant has started.
    case birth
    /// The broker had a config with entities that have since been dropped.
    case olderConfig
  }

  private enum Step: Equatable {
    case loadDropped, removeDropped, config, keepDropped, forgetDropped
    case clearState(topic: String)
  }

  private static let droppedLimit: Int = 500

  private let topics: Topics
  private let model: String
  private let configTopic: String
  private let birthTopic: String
  private let entities: [String: Entity]
  private var dropped: [String: Entity] = [:]
  private var steps: [Step] = []

  init(of specs: [ControlSpec], topics: Topics, prefix: String, model: String) {
    (self.topics, self.model) = (topics, model)
    (configTopic, birthTopic) = ("\(prefix)/device/\(topics.id)/config", "\(prefix)/status")
    entities = Dictionary(
      uniqueKeysWithValues: specs.map { spec in
        let entity: Entity = Entity(spec, topics: topics)
        // With the platform in the key, a control that changes its type is one entity dropped and another added.
        let name: String = Topics.escape(spec.name, with: "_") { Topics.isPlain($0) && $0 != UInt8(ascii: "_") }
        return ("\(entity.platform)-\(name)", entity)
      })
  }

  /// The broker answers them in this order, and before it takes this run's config.
  var subscriptions: [Subscription] {
    [
      Subscription(topics.dropped, wantsOwn: false), Subscription(configTopic, wantsOwn: false),
      Subscription(birthTopic, wantsRetained: false),
    ]
  }

  func hear(_ message: MQTTMessage) -> Heard? {
    if message.topic == birthTopic { return message.payload == "online" && !message.isRetained ? .birth : nil }
    guard message.isRetained, message.topic == configTopic || message.topic == topics.dropped,
      let earlier = try? message.json(as: DeviceConfig.Components.self)
    else { return nil }
    let gone = earlier.components.filter { entities[$0.key] == nil }.prefix(Self.droppedLimit)
    if dropped.count + gone.count > Self.droppedLimit { dropped = [:] }
    dropped.merge(gone.map { ($0.key, $0.value) }) { $1 }
    guard message.topic == configTopic, !gone.isEmpty else { return nil }
    let unused: Set<String> = Set(gone.compactMap(\.value.stateTopic)).subtracting(
      entities.values.compactMap(\.stateTopic))
    steps = [.keepDropped, .removeDropped, .config] + unused.filter(topics.isState).sorted().map(Step.clearState)
    return .olderConfig
  }

  func noteBirth() {
    if !dropped.isEmpty { steps = [.loadDropped, .removeDropped, .config, .forgetDropped] }
  }

  func announce() {
    if !steps.contains(.config), !entities.isEmpty { steps.append(.config) }
  }

  func next() -> Outgoing? {
    guard !steps.isEmpty, let message = try? message(for: steps.removeFirst()) else { return nil }
    return Outgoing(message, purpose: .announcement)
  }

  private func message(for step: Step) throws -> MQTTMessage {
    switch step {
    case .loadDropped: return try config(adding: dropped)
    case .removeDropped: return try config(adding: dropped.mapValues(\.removal))
    case .config where entities.isEmpty: return MQTTMessage(topic: configTopic, payload: "", isRetained: true)
    case .config: return try config(adding: [:])
    case .keepDropped:
      return try MQTTMessage(
        topic: topics.dropped, json: DeviceConfig.Components(components: dropped), isRetained: true)
    case .clearState(let topic): return MQTTMessage(topic: topic, payload: "", isRetained: true)
    case .forgetDropped:
      dropped = [:]
      return MQTTMessage(topic: topics.dropped, payload: "", isRetained: true)
    }
  }

  private func config(adding others: [String: Entity]) throws -> MQTTMessage {
    let config: DeviceConfig = DeviceConfig(entities.merging(others) { $1 }, topics: topics, model: model)
    return try MQTTMessage(topic: configTopic, json: config, isRetained: others.isEmpty)
  }
}
