import SprocketSimulation

/// Makes runs until one fails. It keeps the way to each new situation, and starts most runs from the rarest of those.
final class Search {
  /// The way to a situation that was new when it was reached.
  private struct Lead {
    var steps: [Script.Step]
    var length: Duration
    var work: Int
    let facts: [String]
    var timesFollowed: Int = 0
  }

  /// The usual budget. A simple app uses up its runs first, and a busy one its work.
  private static let usualRuns: Int = 500
  private static let usualWork: Int = 300_000
  private static let stepsPerRun: Int = 12

  let coverage: Coverage = Coverage()
  private let inventor: Inventor
  private let makeTrial: () throws -> Trial
  private var leads: [Lead] = []
  /// The place among the leads of each situation of the app's that has one.
  private var leadIndices: [String: Int] = [:]
  private var timesSeen: [String: Int] = [:]
  private var work: Int = 0
  /// How often a long wait has begun in each situation. Nil where runs must not depend on one another.
  private var longWaits: [[String]: Int]? = [:]
  /// The most work that one run or one shrinking is worth.
  private var limits: (run: Int, shrinking: Int) = (usualWork / 40, usualWork * 2 / 3)

  init(_ options: Inventor.Options, makeTrial: @escaping () throws -> Trial) throws {
    self.makeTrial = makeTrial
    inventor = try Inventor(options, for: makeTrial().simulation)
  }

  func spend(effort: Double, seed: Int) throws -> Counterexample? {
    let (runs, budget): (Double, Double) = (Double(Self.usualRuns) * effort, Double(Self.usualWork) * effort)
    limits = (max(Int(budget) / 40, limits.run), max(Int(budget) * 2 / 3, limits.shrinking))
    var dice: Dice = Dice(seed: seed)
    while Double(coverage.runCount) < runs, Double(work) < budget {
      let lead: Lead? = dice.roll(3) == 0 ? nil : takeLead(&dice)
      if let found = try run(from: lead, steps: Self.stepsPerRun, seed: seed, &dice) { return found }
    }
    return nil
  }

  func play(seeds: some Sequence<Int>, steps: Int) throws -> Counterexample? {
    (limits.run, longWaits) = (.max, nil)
    for (count, seed) in seeds.enumerated() {
      var dice: Dice = Dice(seed: seed)
      if let found = try run(from: nil, steps: steps, seed: seed, &dice) { return found }
      guard count % 4 == 3, leads.contains(where: { $0.timesFollowed == 0 }) else { continue }
      if let found = try run(from: takeLead(&dice), steps: min(steps, Self.stepsPerRun), seed: seed, &dice) {
        return found
      }
    }
    return nil
  }

  // MARK: One run

  private func run(from lead: Lead?, steps: Int, seed: Int, _ dice: inout Dice) throws -> Counterexample? {
    let trial: Trial = try makeTrial()
    coverage.watch(trial)
    for step in lead?.steps ?? [] {
      trial.wait(until: trial.start + ((step.time ?? .zero) - .zero))
      trial.perform(step.action)
    }
    trial.wait(until: trial.start + (lead?.length ?? .zero))

    let targets: [Inventor.Target] = inventor.someTargets(in: trial, &dice)
    for _ in 0..<max(steps, 0) where !trial.isOver && trial.work < limits.run {
      pause(trial, &dice)
      guard !targets.isEmpty else { continue }
      trial.perform(try inventor.action(on: dice.pick(targets), in: trial, &dice))
    }
    pause(trial, &dice)
    if isWorthALongWait(trial, &dice) { trial.waitForRules(workLimit: limits.run) }
    coverage.finish(trial)
    work += trial.work
    return try trial.failure.map { try counterexample(of: $0, in: trial, seed: seed) }
  }

  /// Waiting for a change puts the next action just after it, and reaches a timeout however long that is.
  private func pause(_ trial: Trial, _ dice: inout Dice) {
    if dice.roll(4) == 0, isWorthALongWait(trial, &dice) {
      let longest: Duration = inventor.longestDelay / dice.pick([1, 8, 8, 8])
      trial.waitForChange(until: trial.now + .seconds(longest.components.seconds), workLimit: limits.run)
    } else {
      let delay: Duration = inventor.delay(mayBeLong: longWaits == nil || dice.roll(4) == 0, &dice)
      trial.wait(until: trial.now + delay) { [limits, unowned trial] in trial.work >= limits.run }
    }
    if !trial.isOver { note(Situation(of: trial), in: trial) }
  }

  /// Long waits take most of the work, so they grow rarer in a situation that has had some.
  private func isWorthALongWait(_ trial: Trial, _ dice: inout Dice) -> Bool {
    guard longWaits != nil, !trial.isOver else { return false }
    let key: [String] = Situation(of: trial).outline
    let count: Int = longWaits?[key] ?? 0
    guard dice.roll(count + 1) == 0 else { return false }
    longWaits?[key] = count + 1
    return true
  }

  private func counterexample(of failure: Trial.Failure, in trial: Trial, seed: Int) throws -> Counterexample {
    var shrinker = Shrinker(trial.steps, failure: failure, start: trial.start, workLimit: limits.shrinking) {
      let trial: Trial = try self.makeTrial()
      trial.play($0)
      return (trial.failure, trial.work)
    }
    let script: Script = try shrinker.shrink()
    return Counterexample(
      seed: seed, reason: shrinker.failure.reason, script: script.steps.map(\.description).joined(separator: "\n"))
  }

  // MARK: Leads

  private func note(_ situation: Situation, in trial: Trial) {
    var isNew: Bool = false
    for fact in situation.facts {
      isNew = isNew || timesSeen[fact] == nil
      timesSeen[fact, default: 0] += 1
    }
    let (steps, length): ([Script.Step], Duration) = (trial.steps, trial.now - trial.start)
    if isNew {
      leadIndices[situation.app] = leadIndices[situation.app] ?? leads.count
      leads.append(Lead(steps: steps, length: length, work: trial.work, facts: situation.facts))
    } else if let index = leadIndices[situation.app], trial.work < leads[index].work {
      (leads[index].steps, leads[index].length, leads[index].work) = (steps, length, trial.work)
    }
  }

  /// The best of a few: one that has a rare fact, has seldom been followed, and is cheap to replay.
  private func takeLead(_ dice: inout Dice) -> Lead? {
    guard !leads.isEmpty else { return nil }
    func price(_ lead: Lead) -> Int {
      let rarest: Int = lead.facts.map { timesSeen[$0] ?? 0 }.min() ?? 0
      return (rarest + 4 * lead.timesFollowed) * (lead.work + 200)
    }
    let index: Int = (0..<4).map { _ in dice.roll(leads.count) }.min { price(leads[$0]) < price(leads[$1]) } ?? 0
    leads[index].timesFollowed += 1
    return leads[index]
  }
}
