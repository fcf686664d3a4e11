import SprocketSimulation

/// Makes a failing script as short, as plain and as quick as it can, while the same rule still breaks.
struct Shrinker {
  typealias Play = (Script) throws -> (failure: Trial.Failure?, work: Int)

  private static let roundPauses: [Duration] =
    [0, 200, 1000, 2000, 5000, 10_000, 30_000, 60_000, 120_000, 300_000, 600_000].map { .milliseconds($0) }

  private(set) var failure: Trial.Failure
  private var steps: [Script.Step]
  private var workLeft: Int
  private let start: Instant
  private let play: Play

  init(_ steps: [Script.Step], failure: Trial.Failure, start: Instant, workLimit: Int, play: @escaping Play) {
    (self.steps, self.failure, self.start, workLeft, self.play) = (steps, failure, start, workLimit, play)
  }

  mutating func shrink() throws -> Script {
    try hurry()
    var before: [Script.Step]
    repeat {
      before = steps
      try dropSteps()
      for index in steps.indices { try simplify(at: index) }
    } while steps != before

    // Without an end, a script stops once its last input has taken effect.
    if let found = try play(Script(steps: steps)).failure, found.rule == failure.rule {
      failure = found
      return Script(steps: steps)
    }
    let end: Instant = .zero + .seconds((failure.time - start).components.seconds + 1)
    return Script(steps: steps + [Script.Step(time: end, action: .end)])
  }

  /// Cuts every long pause short at once if it can, since that makes every later attempt quicker.
  private mutating func hurry() throws {
    for longest in [Duration.seconds(2), .seconds(30), .seconds(120)] {
      let candidate: [Script.Step] = steps.indices.reduce(steps) { moved, index in
        Self.moving(moved, from: index, by: min(longest - pause(before: index), .zero))
      }
      if try candidate == steps || adopt(candidate) { return }
    }
  }

  /// Whole runs of steps first, then ever shorter ones, and then any two, since some only matter as a pair.
  private mutating func dropSteps() throws {
    for length in sequence(first: max(steps.count / 2, 1), next: { $0 > 1 ? $0 / 2 : nil }) {
      var first: Int = 0
      while first < steps.count {
        if try !drop(Array(first..<min(first + length, steps.count))) { first += length }
      }
    }
    for second in steps.indices.reversed() where steps.count <= 12 {
      for first in 0..<second where second < steps.count { _ = try adopt(without([first, second])) }
    }
  }

  /// Drops steps with the pauses before them if it can, since that makes every later attempt quicker.
  private mutating func drop(_ indices: [Int]) throws -> Bool {
    let (rest, saved): ([Script.Step], Duration) = (without(indices), indices.map(pause(before:)).reduce(.zero, +))
    if saved > .zero, indices[0] < rest.count, try adopt(Self.moving(rest, from: indices[0], by: .zero - saved)) {
      return true
    }
    return try adopt(rest)
  }

  private mutating func simplify(at index: Int) throws {
    guard index < steps.count else { return }
    for action in Self.plainer(than: steps[index].action) {
      var candidate: [Script.Step] = steps
      candidate[index].action = action
      if try adopt(candidate) { break }
    }
    guard index < steps.count else { return }
    // A pause that cannot be a round one may still be whole seconds.
    let pause: Duration = pause(before: index)
    let whole: Duration = .seconds(pause.components.seconds)
    let others: [Duration] = whole == pause || Self.roundPauses.contains(pause) ? [] : [whole, whole + .seconds(1)]
    for other in Self.roundPauses.filter({ $0 < pause }) + others {
      if try adopt(Self.moving(steps, from: index, by: other - pause)) { return }
    }
    // The later steps may have to stay where they are.
    guard pause > .zero, index + 1 < steps.count else { return }
    _ = try adopt(Self.moving(Self.moving(steps, from: index, by: .zero - pause), from: index + 1, by: pause))
  }

  private static func plainer(than action: Script.Action) -> [Script.Action] {
    switch action {
    case .press(let name, _?), .set(let name, true): [.press(input: name, nil)]
    case .cutPower(let length) where length != Script.usualPowerCut: [.cutPower(for: Script.usualPowerCut)]
    case .jumpClock(let jump) where abs(jump.components.seconds) != 3600:
      [.jumpClock(by: .seconds(3600 * jump.components.seconds.signum()))]
    case .send(let name, let bytes) where bytes.count > 1:
      bytes.indices.map { .send(port: name, Array(bytes[..<$0] + bytes[($0 + 1)...])) }
    default: []
    }
  }

  /// Takes the candidate if it fails in the same way. It is given somewhat longer to do so than the last one took.
  private mutating func adopt(_ candidate: [Script.Step]) throws -> Bool {
    guard workLeft > 0 else { return false }
    let end: Instant = .zero + (failure.time - start) * 3 / 2 + .seconds(60)
    let outcome = try play(Script(steps: candidate + [Script.Step(time: end, action: .end)]))
    workLeft -= outcome.work
    guard let found = outcome.failure, found.rule == failure.rule else { return false }
    let last: Instant = .zero + (found.time - start)
    (steps, failure) = (candidate.filter { $0.time ?? .zero <= last }, found)
    return true
  }

  private func without(_ indices: [Int]) -> [Script.Step] {
    steps.indices.filter { !indices.contains($0) }.map { steps[$0] }
  }

  private func pause(before index: Int) -> Duration {
    (steps[index].time ?? .zero) - (index == 0 ? .zero : steps[index - 1].time ?? .zero)
  }

  private static func moving(_ steps: [Script.Step], from index: Int, by shift: Duration) -> [Script.Step] {
    steps[..<index] + steps[index...].map { Script.Step(time: ($0.time ?? .zero) + shift, action: $0.action) }
  }
}
