import SprocketDrivers
import SprocketKinds

/// Carries the values of controls to their topics, and commands from their topics to the controls.
///
/// A state is only marked as changed, so however slow the broker is, it gets the latest value and nothing piles up.
final class ControlRelay {
  enum Outcome {
    case passedOn, notACommand, noSuchControl
  }

  /// The payload for no value. On any other, even an empty one, Home Assistant keeps showing a sensor's old value.
  static let unknown: String = "None"
  /// States go out at most this often, however fast they change.
  private static let quietPeriod: Duration = .milliseconds(100)
  private static let eventLimit: Int = 64

  private let context: DriverContext
  private let controls: Controls
  private let stateTopics: [String]
  private let byCommandTopic: [String: Int]
  let subscription: Subscription

  private var isConnected: Bool = false
  private var hasChanged: [Bool]
  /// The controls whose states are to go out, oldest first.
  private var changed: [Int] = []
  /// How many of them belong to the batch that is going out now.
  private var batchCount: Int = 0
  /// How many of them are a control's first state since the app announced itself. Those go at QoS 1, so that a broker
  /// which forbids the topic says so.
  private var announcedCount: Int = 0
  private var quietUntil: Instant = .zero
  private var events: [Outgoing] = []
  private var lostEventCount: Int = 0

  init(topics: Topics, _ context: DriverContext) {
    let specs: [ControlSpec] = context.controls.specs
    (self.context, controls) = (context, context.controls)
    stateTopics = specs.map { topics.state(of: $0.name) }
    byCommandTopic = Dictionary(uniqueKeysWithValues: specs.indices.map { (topics.command(of: specs[$0].name), $0) })
    // Retained commands are not wanted: the broker would deliver them again at every connection.
    subscription = Subscription(topics.anyCommand, wantsRetained: false)
    hasChanged = specs.map { _ in false }
    controls.observe { [weak self] in self?.note($1, at: $0) }
  }

  /// Refuses filters that are not valid, or that would have the broker deliver a command twice.
  func check(_ filters: [String], of title: String) throws {
    for filter in filters {
      guard Topics.isValid(filter: filter) else {
        throw Fault(.other, "\(title): '\(filter)' is no topic filter; write one such as 'garden/+/soil' or 'garden/#'")
      }
      guard let command = byCommandTopic.keys.sorted().first(where: { Topics.filter(filter, matches: $0) }) else {
        continue
      }
      throw Fault(.other, "\(title): '\(filter)' takes in the app's own commands, such as \(command); narrow it")
    }
  }

  func obey(_ message: MQTTMessage) -> Outcome {
    guard let index = byCommandTopic[message.topic] else {
      return Topics.filter(subscription.filter, matches: message.topic) ? .noSuchControl : .notACommand
    }
    // Clearing a retained command sends an empty message, which must not press a button.
    guard !message.isRetained, !message.payload.isEmpty || controls.specs[index].kind != .button else {
      return .notACommand
    }
    // The controls count and log a refusal.
    try? controls.set(index, to: message.payload)
    return .passedOn
  }

  // MARK: States and events

  private func note(_ value: ControlValue, at index: Int) {
    // A new connection gets every state afresh, and never an event that it missed.
    guard isConnected else { return }
    if controls.specs[index].kind != .event {
      mark(index)
    } else if events.count < Self.eventLimit {
      events.append(Outgoing(MQTTMessage(topic: stateTopics[index], payload: Self.payload(value)), purpose: .event))
      hurry()
    } else {
      lostEventCount += 1
    }
    context.wakeAtEndOfTurn()
  }

  private func mark(_ index: Int) {
    guard !hasChanged[index] else { return }
    hasChanged[index] = true
    changed.append(index)
  }

  func resendStates() {
    isConnected = true
    for (index, spec) in controls.specs.enumerated() where spec.kind != .event && spec.kind != .button { mark(index) }
    announcedCount = changed.count
    hurry()
  }

  /// Sends the states that have changed without waiting for the quiet period to end.
  func hurry() {
    batchCount = changed.count
  }

  func pause() {
    isConnected = false
    events.removeAll()
  }

  func nextState() -> Outgoing? {
    if batchCount == 0, !changed.isEmpty {
      guard context.now >= quietUntil else {
        context.setDeadline(quietUntil, id: Timing.quietStates.rawValue)
        return nil
      }
      (batchCount, quietUntil) = (changed.count, context.now + Self.quietPeriod)
    }
    guard batchCount > 0 else { return nil }
    batchCount -= 1
    let index: Int = changed.removeFirst()
    hasChanged[index] = false
    let payload: ByteString = Self.payload(controls.values[index])
    let message: MQTTMessage = MQTTMessage(topic: stateTopics[index], payload: payload, isRetained: true)
    defer { announcedCount = max(announcedCount - 1, 0) }
    return Outgoing(message, purpose: announcedCount > 0 ? .announcement : .state)
  }

  func nextEvent() -> Outgoing? { events.isEmpty ? nil : events.removeFirst() }

  func takeLostEventCount() -> Int {
    defer { lostEventCount = 0 }
    return lostEventCount
  }

  private static func payload(_ value: ControlValue) -> ByteString {
    switch value {
    case .unknown: "\(unknown)"
    case .flag(let isOn): isOn ? "ON" : "OFF"
    case .number: "\(value.description)"
    case .text(let text): "\(String(text.unicodeScalars.prefix(ControlSpec.longestText)))"
    }
  }
}
