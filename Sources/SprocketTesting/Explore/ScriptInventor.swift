import SprocketSimulation

/// Makes up scripts for a board's inputs and ports.
struct ScriptInventor {
  private let inputs: [String]
  private let ports: [(name: String, messages: [String])]
  private let longestDelay: Duration

  init(board: SimulatedBoard, messages: [String: [String]], longestDelay: Duration) throws {
    let known = try Dictionary(messages.map { (try board.port($0).name, $1) }, uniquingKeysWith: +)
    inputs = board.pins.filter(\.isInput).map(\.name)
    ports = board.ports.map { ($0.name, known[$0.name] ?? []) }
    self.longestDelay = max(longestDelay, .zero)
  }

  func script(seed: Int, steps: Int) -> Script {
    var dice = Dice(seed: seed)
    var time = Instant.zero
    let actions = (0..<max(steps, 0)).compactMap { _ in action(&dice) } + [.end]
    return Script(
      steps: actions.map { action in
        time += delay(&dice)
        return Script.Step(time: time, action: action)
      })
  }

  /// Short, middling and long pauses are all common, since races hide in the first and timeouts in the last.
  private func delay(_ dice: inout Dice) -> Duration {
    let longest = Int(longestDelay.clampedNanoseconds / 1_000_000)
    return .milliseconds(dice.roll(min([0, 20, 300, 300, 3000, longest][dice.roll(6)], longest) + 1))
  }

  private func action(_ dice: inout Dice) -> Script.Action? {
    guard inputs.count + ports.count > 0 else { return nil }
    let index = dice.roll(inputs.count + 2 * ports.count)
    guard index >= inputs.count else {
      switch dice.roll(8) {
      case 0...3: return .press(input: inputs[index], nil)
      case 4: return .press(input: inputs[index], delay(&dice))
      default: return .set(input: inputs[index], isOn: dice.roll(2) == 0)
      }
    }
    let (name, messages) = ports[(index - inputs.count) / 2]
    switch dice.roll(12) {
    case 0: return .plug(port: name, false)
    case 1...2: return .plug(port: name, true)
    case 3...9 where !messages.isEmpty: return .send(port: name, Array(messages[dice.roll(messages.count)].utf8))
    default:
      let noise = (0...dice.roll(12)).map { _ in UInt8(dice.roll(256)) }
      return .send(port: name, noise + (dice.roll(4) == 0 ? [] : [0x0A]))
    }
  }
}

/// SplitMix64. The standard library's way from bits to a range may change between versions, and a seed's run must not.
private struct Dice {
  private var state: UInt64

  init(seed: Int) {
    state = UInt64(truncatingIfNeeded: seed)
  }

  mutating func roll(_ sides: Int) -> Int {
    state &+= 0x9E37_79B9_7F4A_7C15
    var bits = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    bits = (bits ^ bits >> 27) &* 0x94D0_49BB_1331_11EB
    return Int((bits ^ bits >> 31) % UInt64(sides))
  }
}
