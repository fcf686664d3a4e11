import SprocketSimulation

/// What all the runs of a search have reached.
final class Coverage {
  /// How far into enums within enums an event is followed.
  private static let eventDepth: Int = 3

  private(set) var runCount: Int = 0
  private var simulatedTime: Duration = .zero
  private var reached: [String: Int] = [:]
  /// How each output first looked.
  private var firstLooks: [String: [String]] = [:]
  private var changedOutputs: Set<String> = []
  private var knownEvents: Set<String> = []
  private var sentEvents: Set<String> = []
  private var trippedGuards: Set<String> = []

  func watch(_ trial: Trial) {
    if runCount == 0 { knownEvents = Set(EnumCases.all(of: trial.simulation.program.eventType.type)) }
    for event in trial.earlier.events { note(event) }
    for traffic in trial.earlier.traffic { note(traffic, on: trial.board) }
    trial.onEvent = { [unowned self] in note($0) }
    trial.board.observe { [weak self, weak trial] traffic in
      if let trial { self?.note(traffic, on: trial.board) }
    }
  }

  func finish(_ trial: Trial) {
    runCount += 1
    simulatedTime += trial.now - trial.start
    for rule in trial.rules where rule.mustBeReached { reached[rule.name, default: 0] += rule.wasEverTrue ? 1 : 0 }
    for pin in trial.board.pins {
      for trip in (pin.level as? SimulatedPin)?.trips ?? [] { trippedGuards.insert("\(pin.name) \(trip.key)") }
    }
  }

  func report(_ counterexample: Counterexample?) -> Exploration {
    Exploration(
      counterexample: counterexample, runCount: runCount, simulatedTime: simulatedTime, reached: reached,
      unchangedOutputs: Set(firstLooks.keys).subtracting(changedOutputs).sorted(),
      unsentEvents: knownEvents.subtracting(sentEvents).sorted(), trippedGuards: trippedGuards.sorted())
  }

  private func note(_ event: Any, prefix: String = "", depth: Int = 1) {
    guard let name = EnumCases.name(of: event) else { return }
    if sentEvents.insert(prefix + name).inserted {
      knownEvents.formUnion(EnumCases.all(of: type(of: event)).map { prefix + $0 })
    }
    guard depth < Self.eventDepth, let payload = Mirror(reflecting: event).children.first else { return }
    note(payload.value, prefix: "\(prefix)\(name).", depth: depth + 1)
  }

  /// What a power cut or a fault does to an output is not the app's doing.
  private func note(_ traffic: SimulatedBoard.Traffic, on board: SimulatedBoard) {
    guard board.hasPower, !changedOutputs.contains(traffic.name) else { return }
    let look: [String]
    switch traffic.kind {
    case .output(let isOn): look = ["\(isOn)"]
    case .changed:
      guard let chip = (try? board.port(traffic.name))?.part?.chip, chip.fault == nil else { return }
      look = chip.picture
    default: return
    }
    if firstLooks.updateValue(look, forKey: traffic.name) ?? look != look { changedOutputs.insert(traffic.name) }
  }
}

extension GuardTrip {
  /// The guard's key in a wiring file.
  fileprivate var key: String {
    on(pin: 0).description.map { $0.isUppercase ? "-\($0.lowercased())" : "\($0)" }.joined()
  }
}
