import SprocketSimulation

/// Makes up things to do to an app.
struct Inventor {
  struct Options {
    let disturbances: Disturbances
    let sparing: [String]
    let messages: [String: [String]]
    let longestDelay: Duration
  }

  /// One thing that can be disturbed, in one way.
  enum Target {
    case input(String)
    case sensor(String)
    case traffic(String, messages: [String])
    case device(String)
    case control(ControlSpec)
    case fault(String)
    case clock, power
  }

  let longestDelay: Duration
  private let targets: [Target]

  init(_ options: Options, for simulation: Simulation) throws {
    let board: SimulatedBoard = simulation.board
    let messages = try Dictionary(options.messages.map { (try board.port($0).name, $1) }, uniquingKeysWith: +)
    var all: [(name: String, kind: Disturbances, target: Target)] = []
    all += board.pins.filter(\.isInput).map { ($0.name, .inputs, .input($0.name)) }
    for port in board.ports {
      // A PWM channel is part of the board, and cannot come loose.
      if !(port.part?.chip is HardwarePWM.Simulated) { all.append((port.name, .deviceFaults, .device(port.name))) }
      if port.part?.chip.quantities.isEmpty == false { all.append((port.name, .inputs, .sensor(port.name))) }
      guard port.part == nil || messages[port.name] != nil else { continue }
      all.append((port.name, .traffic, .traffic(port.name, messages: messages[port.name] ?? [])))
    }
    all += simulation.loop.controls.specs.filter(\.isSettable).map { ($0.name, .controls, .control($0)) }
    all += (board.world?.faults ?? []).map { ($0.name, .worldFaults, .fault($0.name)) }

    if let stray = options.sparing.first(where: { name in !all.contains { $0.name.isSameName(as: name) } }) {
      let names: [String] = Set(all.map(\.name)).sorted()
      throw Fault(.other, "there is no '\(stray.printable)' to spare; explore can touch \(names.quotedList)")
    }
    all.removeAll { options.sparing.contains(where: $0.name.isSameName) }
    if board.clock.isWatched { all.append(("", .clockJumps, .clock)) }
    all.append(("", .powerCuts, .power))
    targets = all.filter { options.disturbances.contains($0.kind) }.map(\.target)
    longestDelay = max(options.longestDelay, .zero)
  }

  /// The targets of one run. Most runs have only some, since one disturbance often undoes what another has built up.
  func someTargets(in trial: Trial, _ dice: inout Dice) -> [Target] {
    let free: [Target] = targets.filter { target in
      switch target {
      case .input(let name), .sensor(let name): trial.board.world?.drives(name) != true
      default: true
      }
    }
    let share: Int = dice.pick([1, 2, 2, 4])
    let some: [Target] = free.filter { _ in dice.roll(4) < share }
    return some.isEmpty && !free.isEmpty ? [dice.pick(free)] : some
  }

  /// Short, middling and long pauses are all common, since races hide in the first and timeouts in the last.
  func delay(mayBeLong: Bool = true, _ dice: inout Dice) -> Duration {
    let scales: [Duration] = [0, 20, 300, 3000, 3000, 10_000, 30_000].map { .milliseconds($0) }
    let scale: Duration = mayBeLong && dice.roll(12) == 0 ? longestDelay : dice.pick(scales)
    return dice.duration(upTo: min(scale, longestDelay))
  }

  func action(on target: Target, in trial: Trial, _ dice: inout Dice) throws -> Script.Action {
    let board: SimulatedBoard = trial.board
    switch target {
    case .input(let name):
      let isOn: Bool = try board.input(name).isOn
      guard !isOn, dice.roll(8) < 5 else { return .set(input: name, isOn: !isOn) }
      return .press(input: name, dice.roll(5) == 0 ? delay(&dice) : nil)
    case .sensor(let name):
      let quantity: String = dice.pick(try board.port(name).part?.chip.quantities ?? []).name
      let value: Double = Double(dice.roll(121) - 20) / dice.pick([1, 1, 1, 20, 0.1])
      return .send(port: name, Array("\(quantity) \(value)".utf8))
    case .traffic(let name, let messages):
      if !messages.isEmpty, dice.roll(4) > 0 { return .send(port: name, Array(dice.pick(messages).utf8)) }
      let noise: [UInt8] = (0...dice.roll(12)).map { _ in UInt8(dice.roll(256)) }
      return .send(port: name, noise + (dice.roll(4) == 0 ? [] : [0x0A]))
    case .device(let name):
      let port: SimulatedBoard.Port = try board.port(name)
      guard port.peer.isPlugged else { return .plug(port: name, true) }
      guard let chip = port.part?.chip, chip.fault != nil || dice.roll(2) == 0 else { return .plug(port: name, false) }
      let word: String =
        chip.fault != nil ? "working" : dice.pick(SimulatedChip.Fault.all.map(\.description) + ["reset"])
      return .send(port: name, Array(word.utf8))
    case .control(let spec): return .setControl(spec.name, value(for: spec, &dice))
    case .fault(let name):
      return .fault(name, isOn: board.world?.faults.contains { $0.name == name && $0.isOn } != true)
    case .clock: return .jumpClock(by: jump(in: trial, &dice))
    case .power: return .cutPower(for: dice.roll(4) == 0 ? delay(mayBeLong: false, &dice) : Script.usualPowerCut)
    }
  }

  /// A jump to just before a distant deadline brings on a daily alarm, which no pause would be long enough for.
  private func jump(in trial: Trial, _ dice: inout Dice) -> Duration {
    let distant: [Int64] = trial.simulation.loop.pendingDeadlines.map { ($0 - trial.now).components.seconds }
      .filter { (61...8 * 86_400).contains($0) }
    if !distant.isEmpty, dice.roll(2) == 0 { return .seconds(dice.pick(distant) - 1) }
    let minutes: Int = 1 + dice.roll(dice.pick([5, 120, 1500, 8 * 1440]))
    return .seconds(60 * minutes * dice.pick([-1, 1]))
  }

  /// A value that the control takes. The ends of a range are common.
  private func value(for spec: ControlSpec, _ dice: inout Dice) -> String {
    switch spec.kind {
    case .switch: return dice.pick(["on", "off"])
    case .choice: return dice.pick(spec.choices)
    case .time: return "\(dice.roll(24).padded(to: 2)):\(dice.pick([0, 30, 59]).padded(to: 2))"
    case .text:
      let longest: Int = spec.maxLength ?? 0
      return String(dice.pick(["", "a", "0", "-1", "é ü", String(repeating: "x", count: longest)]).prefix(longest))
    default:
      guard let range = spec.range, let step = spec.step else { return "" }
      let places: Int = Int(min((range.upperBound - range.lowerBound) / step, 1e15))
      let within: Double = ((range.lowerBound + Double(dice.roll(places + 1)) * step) * 1000).rounded() / 1000
      let number: Double = dice.pick([range.lowerBound, range.upperBound, within, within, within])
      return ControlValue.number(min(max(number, range.lowerBound), range.upperBound)).description
    }
  }
}
