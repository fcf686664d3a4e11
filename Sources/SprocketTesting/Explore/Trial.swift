import SprocketSimulation

/// One run of an app under its rules.
final class Trial {
  struct Failure {
    /// The place of the rule that was broken, or nil for a fault.
    let rule: Int?
    let time: Instant
    let reason: String
  }

  let simulation: Simulation
  let rules: [Rule]
  /// The bench's time at the start, from which a script counts.
  let start: Instant
  /// What the bench saw before the trial began.
  let earlier: (events: [Any], traffic: [SimulatedBoard.Traffic])
  var onEvent: ((Any) -> Void)?
  private(set) var failure: Failure?
  /// What has been done so far.
  private(set) var steps: [Script.Step] = []
  /// How many times the app has settled, which is how a search counts its work.
  private(set) var work: Int = 0

  /// Keeps the bench, and gives it back to its test.
  private let detach: () -> Void
  /// The ends of presses and power cuts that are still to come, in order.
  private var endings: [(time: Instant, action: Script.Action)] = []
  private var startCount: Int
  private var hasChanged: Bool = false
  private var isWaitOver: () -> Bool = { false }

  init<Frame, Event>(_ bench: TestBench<Frame, Event>, rules state: (TestBench<Frame, Event>, Rules) throws -> Void)
    throws
  {
    let stated: Rules = Rules()
    try state(bench, stated)
    detach = { (bench.divertFailure, bench.journal.onEvent, bench.simulation.onSettling) = (nil, nil, nil) }
    (simulation, rules, start) = (bench.simulation, stated.all, bench.now)
    (earlier, startCount) = ((bench.journal.events, bench.journal.traffic), bench.simulation.startCount)
    bench.isExhaustive = false
    bench.divertFailure = { [weak self] in self?.fail($0) }
    bench.journal.onEvent = { [weak self] in self?.onEvent?($0) }
    simulation.board.observe { [weak self] in self?.note($0) }
    simulation.onSettling = { [weak self] in self?.noteSettling() ?? true }
    checkRules()
  }

  deinit {
    detach()
  }

  var board: SimulatedBoard { simulation.board }
  var now: Instant { simulation.now }
  var isOver: Bool { failure != nil || simulation.hasExited }

  // MARK: Checking

  private func note(_ traffic: SimulatedBoard.Traffic) {
    // An app that is starting writes its outputs before it has restored its frame.
    guard traffic.kind.isFromApp, board.hasPower, startCount == simulation.startCount else { return }
    if case .output = traffic.kind { hasChanged = true }
    for (index, rule) in rules.enumerated() {
      switch rule.demand {
      case .always, .invariant: check(rule, at: index, after: ", by \(traffic.name) \(traffic.kind)")
      default: break
      }
    }
  }

  private func noteSettling() -> Bool {
    work += 1
    checkRules(withInvariants: false)
    return failure == nil && !isWaitOver()
  }

  private func checkRules(withInvariants: Bool = true) {
    guard board.hasPower else { return }
    if startCount != simulation.startCount {
      startCount = simulation.startCount
      for rule in rules { rule.restartTime(at: now) }
    }
    var index: Int = 0
    while index < rules.count {
      defer { index += 1 }
      if !withInvariants, case .invariant = rules[index].demand { continue }
      check(rules[index], at: index, after: "")
    }
  }

  private func check(_ rule: Rule, at index: Int, after cause: @autoclosure () -> String) {
    // An app that has exited owes nothing more.
    guard failure == nil, rule.due == nil || !simulation.hasExited else { return }
    let wasTrue: Bool = rule.isTrue
    do {
      if let (time, reason) = try rule.check(at: now) {
        failure = failure ?? Failure(rule: index, time: time, reason: reason + cause())
      }
    } catch {
      fail("\(error)")
    }
    if rule.isTrue != wasTrue { hasChanged = true }
  }

  private func fail(_ reason: String) {
    failure = failure ?? Failure(rule: nil, time: now, reason: reason)
  }

  private func catching(_ body: () throws -> Void) {
    do { try body() } catch { fail("\(error)") }
  }

  // MARK: Playing

  /// Plays a whole script, exactly as a bench would.
  func play(_ script: Script) {
    guard !isOver else { return }
    catching {
      try script.play(onRunning: simulation) {
        checkRules()
        return failure == nil
      }
    }
    checkRules()
  }

  /// Does something now, and lets the app answer. A power cut is waited out.
  func perform(_ action: Script.Action) {
    guard !isOver else { return }
    steps.append(Script.Step(time: .zero + (now - start), action: action))
    catching {
      let ending = try action.ending(on: board)
      if let (delay, end) = ending {
        endings.insert((now + delay, end), at: endings.firstIndex { $0.time > now + delay } ?? endings.count)
      }
      try action.perform(on: simulation)
      wait(until: now + (board.hasPower ? .zero : ending?.delay ?? .zero))
    }
  }

  /// Lets time pass, until `end` or until `isDone` says so.
  func wait(until end: Instant, or isDone: @escaping () -> Bool = { false }) {
    isWaitOver = isDone
    defer { isWaitOver = { false } }
    catching {
      while !isOver {
        let stop: Instant = min(end, endings.first?.time ?? .never)
        try simulation.run(until: stop)
        checkRules()
        guard !isOver, let ending = endings.first, ending.time <= now else { return }
        endings.removeFirst()
        try ending.action.perform(on: simulation)
      }
    }
  }

  /// Lets time pass until an output switches or a rule's condition changes.
  func waitForChange(until end: Instant, workLimit: Int) {
    hasChanged = false
    wait(until: end) { [unowned self] in hasChanged || work >= workLimit }
  }

  /// Lets time pass until each rule whose time is running has been kept or broken.
  func waitForRules(workLimit: Int) {
    let owed: [(rule: Rule, due: Instant)] = rules.compactMap { rule in rule.due.map { (rule, $0) } }
    guard let last = owed.map(\.due).max() else { return }
    wait(until: last + .milliseconds(1)) { [unowned self] in
      work >= workLimit || owed.allSatisfy { $0.rule.due != $0.due }
    }
  }
}
