import SprocketKinds

/// One control as Home Assistant's discovery describes it. The members have the names of its keys.
struct Entity: Codable, Equatable {
  /// Beyond this many steps a slider is too coarse to use, and the number gets a box to type in.
  private static let mostSliderSteps: Double = 1000

  let platform: String
  var name: String?
  var uniqueID: String?
  var stateTopic: String?
  var commandTopic: String?
  var deviceClass: String?
  var stateClass: String?
  var unit: String?
  var min: Double?
  var max: Double?
  var step: Double?
  var mode: String?
  var options: [String]?
  var eventTypes: [String]?
  var valueTemplate: String?
  var commandTemplate: String?

  private enum CodingKeys: String, CodingKey {
    case platform, name, min, max, step, mode, options
    case uniqueID = "unique_id"
    case stateTopic = "state_topic"
    case commandTopic = "command_topic"
    case deviceClass = "device_class"
    case stateClass = "state_class"
    case unit = "unit_of_measurement"
    case eventTypes = "event_types"
    case valueTemplate = "value_template"
    case commandTemplate = "command_template"
  }

  /// The entry that tells Home Assistant to remove this entity.
  var removal: Entity { Entity(platform: platform) }
}

extension Entity {
  init(_ spec: ControlSpec, topics: Topics) {
    self.init(platform: Self.platform(of: spec))
    let words: String = String(spec.name.map { $0 == "-" || $0 == "_" ? " " : $0 })
    (name, uniqueID) = (words.prefix(1).uppercased() + words.dropFirst(), topics.state(of: spec.name))
    stateTopic = spec.kind == .button ? nil : topics.state(of: spec.name)
    commandTopic = spec.isSettable ? topics.command(of: spec.name) : nil
    deviceClass = spec.unit?.quantity
    unit = spec.unit.flatMap { $0.symbol.isEmpty ? nil : $0.symbol }
    max = spec.maxLength.map(Double.init)
    if spec.kind == .reading, spec.content == .number {
      stateClass = spec.unit?.isTotal == true ? "total_increasing" : "measurement"
    }
    if let range = spec.range, let step = spec.step {
      (min, max, self.step) = (range.lowerBound, range.upperBound, step)
      mode = range.upperBound - range.lowerBound <= step * Self.mostSliderSteps ? "slider" : "box"
    }
    if spec.kind == .event {
      (eventTypes, valueTemplate) = (spec.choices, #"{"event_type": {{ value | to_json }}}"#)
    } else if !spec.choices.isEmpty {
      offer(spec.choices, isSettable: spec.isSettable)
    }
  }

  private static func platform(of spec: ControlSpec) -> String {
    switch spec.kind {
    case .switch: "switch"
    case .number: "number"
    case .choice: "select"
    case .text: "text"
    case .time: "time"
    case .button: "button"
    case .event: "event"
    default: spec.content == .flag ? "binary_sensor" : "sensor"
    }
  }

  /// Home Assistant takes "none" for no value at all, so a choice of that name goes by "(none)" there.
  private mutating func offer(_ choices: [String], isSettable: Bool) {
    if !isSettable { deviceClass = "enum" }
    let none: String? = choices.first { isSettable ? $0.lowercased() == "none" : $0 == ControlRelay.unknown }
    options = choices.map { $0 == none ? "(\($0))" : $0 }
    guard let none else { return }
    valueTemplate = "{{ '(\(none))' if value == '\(none)' else value }}"
    if isSettable { commandTemplate = "{{ '\(none)' if value == '(\(none))' else value }}" }
  }
}
