import SprocketSimulation

/// A script that still fails, with as few steps, as plain actions and as short pauses as could be found.
func shrink(_ script: Script, stillFails: (Script) throws -> Bool) rethrows -> Script {
  var steps = script.steps
  func adopt(_ candidate: [Script.Step]) throws -> Bool {
    guard candidate != steps, try stillFails(Script(steps: candidate)) else { return false }
    steps = candidate
    return true
  }

  var before: [Script.Step]
  repeat {
    before = steps
    // Whole runs of steps first, then ever shorter ones, and then any two, since some only matter as a pair.
    for length in sequence(first: max(steps.count / 2, 1), next: { $0 > 1 ? $0 / 2 : nil }) {
      var start = 0
      while start < steps.count {
        if try !adopt(Array(steps.prefix(start) + steps.dropFirst(start + length))) { start += length }
      }
    }
    for second in steps.indices.reversed() where steps.count <= 12 {
      for first in 0..<second where second < steps.count {
        _ = try adopt(steps.indices.filter { $0 != first && $0 != second }.map { steps[$0] })
      }
    }
    for index in steps.indices {
      for candidate in simplifications(of: steps, at: index) where try adopt(candidate) { break }
    }
  } while steps != before
  return Script(steps: steps)
}

/// Scripts that are simpler at one step, simplest first.
private func simplifications(of steps: [Script.Step], at index: Int) -> [[Script.Step]] {
  var actions: [Script.Action] = []
  switch steps[index].action {
  case .press(let name, _?), .set(let name, true): actions = [.press(input: name, nil)]
  case .send(let name, let bytes) where bytes.count > 1:
    actions = bytes.indices.map { .send(port: name, Array(bytes[..<$0] + bytes[($0 + 1)...])) }
  default: break
  }
  let plainer = actions.map { action in
    var candidate = steps
    candidate[index].action = action
    return candidate
  }

  let pause = (steps[index].time ?? .zero) - (index == 0 ? .zero : steps[index - 1].time ?? .zero)
  let round: [Duration] = [0, 200, 1000, 2000, 5000, 10_000, 30_000, 60_000, 600_000].map { .milliseconds($0) }
  let sooner: [[Script.Step]] = round.filter { $0 < pause }.map { shorter in
    Array(steps[..<index])
      + steps[index...].map { Script.Step(time: ($0.time ?? .zero) - (pause - shorter), action: $0.action) }
  }
  return plainer + sooner
}
