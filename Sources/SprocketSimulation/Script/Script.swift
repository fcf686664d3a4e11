import SprocketCore

/// Timed inputs for a simulated run. `docs/running.md` has the format.
package struct Script: Equatable, Sendable {
  package enum Action: Equatable, Sendable {
    case set(input: String, isOn: Bool)
    /// With no duration, an ordinary press.
    case press(input: String, Duration?)
    case send(port: String, [UInt8])
    case plug(port: String, Bool)
    /// A button's value is empty.
    case setControl(String, String)
    /// Gives an input or a part back to the world.
    case release(String)
    case fault(String, isOn: Bool)
    case jumpClock(by: Duration)
    case cutPower(for: Duration)
    /// The second halves of a press and of a power cut, which have no line of their own.
    case endPress(input: String)
    case restorePower
    case hangUp
    case end
  }

  package struct Step: Equatable, Sendable {
    /// Nil for before the app starts.
    package var time: Instant?
    package var action: Action

    package init(time: Instant?, action: Action) {
      self.time = time
      self.action = action
    }
  }

  /// How long a power cut lasts, unless its line says.
  package static let usualPowerCut: Duration = .seconds(1)

  package var steps: [Step]

  package init(steps: [Step]) {
    self.steps = steps
  }

  /// Sets the scene, and starts the app.
  package func start(_ simulation: Simulation) throws {
    for step in try timeline(on: simulation.board) where step.time == nil {
      try step.action.perform(on: simulation)
    }
    try simulation.start()
  }

  /// Plays the steps in virtual time, and stops the app once the last has taken effect.
  package func finish(_ simulation: Simulation) throws {
    try play(onRunning: simulation)
    try simulation.loop.stop()
  }

  /// Plays the timed steps, counting from now, for as long as the app runs and `goesOn`.
  package func play(onRunning simulation: Simulation, while goesOn: () -> Bool = { true }) throws {
    let (board, start) = (simulation.board, simulation.now)
    let settlingTime: Duration = board.pins.map(\.level.settlingTime).max() ?? .zero
    var end = start
    for step in try timeline(on: board) {
      guard let time = step.time.map({ start + ($0 - .zero) }) else { continue }
      try simulation.run(until: time)
      guard step.action != .end, !simulation.hasExited, goesOn() else { return }
      try step.action.perform(on: simulation)
      end = time + settlingTime
    }
    try simulation.run(until: end)
  }

  package var cutsPower: Bool { steps.contains { if case .cutPower = $0.action { true } else { false } } }

  /// The steps in time order, with each press and each power cut as its two ends.
  private func timeline(on board: SimulatedBoard) throws -> [Step] {
    let expanded: [Step] = try steps.flatMap { step -> [Step] in
      guard let (delay, action) = try step.action.ending(on: board) else { return [step] }
      return [step, Step(time: (step.time ?? .zero) + delay, action: action)]
    }
    return expanded.sorted { ($0.time?.nanoseconds ?? -1) < ($1.time?.nanoseconds ?? -1) }
  }
}

extension Script.Action {
  /// For an action that lasts, how long that is and what ends it.
  package func ending(on board: SimulatedBoard) throws -> (delay: Duration, action: Script.Action)? {
    switch self {
    case .press(let name, let duration): (try duration ?? board.input(name).pressDuration, .endPress(input: name))
    case .cutPower(let duration): (duration, .restorePower)
    default: nil
    }
  }

  /// Does it, or begins it if it lasts.
  package func perform(on simulation: Simulation) throws {
    let board: SimulatedBoard = simulation.board
    switch self {
    case .set(let name, let isOn): board.set(try board.input(name), to: isOn)
    case .press(let name, _): board.set(try board.input(name), to: true)
    case .endPress(let name): board.endPress(of: try board.input(name))
    case .send(let name, let bytes): board.send(bytes, to: try board.port(name))
    case .plug(let name, let isPlugged): board.set(try board.port(name), plugged: isPlugged)
    case .setControl(let name, let value):
      let controls: Controls = simulation.loop.controls
      if board.hasPower { try controls.set(controls.index(named: name), to: value.utf8) }
    case .release(let name): try board.release(name)
    case .fault(let name, let isOn): try board.runningWorld().set(fault: name, to: isOn)
    case .jumpClock(let duration): board.clock.jump(by: duration)
    case .cutPower: try simulation.cutPower()
    case .restorePower: try simulation.restorePower()
    case .hangUp: if board.hasPower { board.poller.raise(.hangUp) }
    case .end: break
    }
  }
}

extension Script.Step: CustomStringConvertible {
  /// The step as a line of a script.
  package var description: String {
    let text =
      switch action {
      case .set(let name, let isOn): "set \(name) \(isOn ? "on" : "off")"
      case .press(let name, let duration): "press \(name)\(duration.map { " for \($0.written)" } ?? "")"
      case .send(let name, let bytes): "send \(name) \"\(bytes.escaped)\""
      case .plug(let name, let isPlugged): "\(isPlugged ? "plug" : "unplug") \(name)"
      case .setControl(let name, let value):
        "set \(name.split(separator: " ").joined(separator: "-"))\(Self.written(value))"
      case .release(let name): "release \(name)"
      case .fault(let name, let isOn): "fault \(name) \(isOn ? "on" : "off")"
      case .jumpClock(let jump): jump < .zero ? "clock -\((.zero - jump).written)" : "clock +\(jump.written)"
      case .cutPower(let length): "cut power\(length == Script.usualPowerCut ? "" : " for \(length.written)")"
      case .endPress(let name): "set \(name) off"
      case .restorePower: "# the power returns"
      case .hangUp: "hangup"
      case .end: "end"
      }
    return "\(time.map { ($0 - .zero).written } ?? "before") \(text)"
  }

  /// A control's value. A bare `on` or `off` would go to an input of the same name.
  private static func written(_ value: String) -> String {
    let isPlain: Bool = value.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "+-.:".contains($0)) }
    guard isPlain, !["on", "off"].contains(value.lowercased()) else { return " \"\(value.utf8.escaped)\"" }
    return value.isEmpty ? " \"\"" : " \(value)"
  }
}
