import SprocketSimulation

/// Searches for a run that breaks one of an app's rules, and says what the search reached.
///
/// ```swift
/// try explore {
///   try TestBench(Filler(), in: Tank(), board: "boards/wiring/filler.toml")
/// } rules: { bench, rules in
///   rules.always("the tank does not overflow") { try bench.world(Tank.self).litres < 100 }
///   rules.reaches("the inlet opens") { bench.isOn("inlet") }
/// }
/// ```
///
/// The test fails with a short script if a rule is broken or the app ends with a fault. It also fails if a condition
/// that had to be reached never was. With one release of Sprocket, the same arguments always give the same search.
///
/// - Parameters:
///   - disturbances: What it may do to the app. It leaves alone the inputs and sensors that a world sets.
///   - sparing: The names of inputs, devices, controls and faults that it must not touch.
///   - messages: For each port, things that its peer might say. Random bytes are sent too.
///   - longestDelay: The longest pause between two actions. Make it longer than the app's longest timeout.
///   - effort: How long it searches, as a multiple of the usual. It counts work and not time.
///   - seed: Another seed gives another search.
///   - makeBench: Makes a fresh bench, for each run and each attempt at shrinking.
///   - rules: States the rules. It is called for each run, so its local variables start afresh.
/// - Returns: What was reached and what was found, which is also printed.
@discardableResult public func explore<Frame, Event>(
  with disturbances: Disturbances = .all, sparing: [String] = [], messages: [String: [String]] = [:],
  longestDelay: Duration = .seconds(900), effort: Double = 1, seed: Int = 0, file: StaticString = #filePath,
  line: UInt = #line, makeBench: () throws -> TestBench<Frame, Event>,
  rules: (TestBench<Frame, Event>, Rules) throws -> Void
) throws -> Exploration {
  guard effort > 0, effort <= 1e6 else {
    throw Fault(.other, "explore was given an effort of \(effort); give up to 1e6")
  }
  let options = Inventor.Options(
    disturbances: disturbances, sparing: sparing, messages: messages, longestDelay: longestDelay)
  return try search(options, file, line, makeBench, rules) { try $0.spend(effort: effort, seed: seed) }
}

/// Searches for a run that breaks one invariant, with a run for each of some seeds. It does not cut the power or set
/// the clock; the form that takes `rules` does.
///
/// ```swift
/// try explore(messages: ["console": ["fill\n", "drain\n"]]) {
///   try TestBench(Tank(), board: "boards/wiring/tank.toml")
/// } invariant: { bench in
///   !(bench.isOn("inlet") && bench.isOn("outlet"))
/// }
/// ```
///
/// - Parameters:
///   - seeds: One run is made for each. With one release of Sprocket, a seed always gives the same run. Some runs
///     that reach something new are then carried further.
///   - steps: How many inputs a run has.
///   - messages: For each port, things that its peer might say. Random bytes are sent too.
///   - longestDelay: The longest pause between two inputs. Make it longer than the app's longest timeout.
///   - makeBench: Makes a fresh bench, for each run and each attempt at shrinking.
///   - invariant: Checked at the start, at each write to an output or a port, and before and after each input.
/// - Returns: What was found, which has also failed the test.
@discardableResult public func explore<Frame, Event>(
  seeds: some Sequence<Int> = 0..<100, steps: Int = 40, messages: [String: [String]] = [:],
  longestDelay: Duration = .seconds(60), file: StaticString = #filePath, line: UInt = #line,
  makeBench: () throws -> TestBench<Frame, Event>, invariant: @escaping (TestBench<Frame, Event>) -> Bool
) throws -> Counterexample? {
  let options = Inventor.Options(
    disturbances: Disturbances.all.subtracting([.powerCuts, .clockJumps]), sparing: [], messages: messages,
    longestDelay: longestDelay)
  let rules: (TestBench<Frame, Event>, Rules) -> Void = { bench, rules in
    rules.add(Rule(title: "the invariant", demand: .invariant) { invariant(bench) })
  }
  return try search(options, file, line, makeBench, rules) { try $0.play(seeds: seeds, steps: steps) }.counterexample
}

private func search<Frame, Event>(
  _ options: Inventor.Options, _ file: StaticString, _ line: UInt, _ makeBench: () throws -> TestBench<Frame, Event>,
  _ rules: (TestBench<Frame, Event>, Rules) throws -> Void, run: (Search) throws -> Counterexample?
) throws -> Exploration {
  let report: Exploration = try withoutActuallyEscaping(makeBench) { makeBench in
    try withoutActuallyEscaping(rules) { rules in
      let search = try Search(options) { try Trial(makeBench(), rules: rules) }
      let found: Counterexample? = try run(search)
      return search.coverage.report(found)
    }
  }
  if let found = report.counterexample {
    reportFailure(found.description, file: file, line: line)
  } else if !report.unreached.isEmpty {
    let advice: String = "Give it more effort, a longer delay or messages, or start the world nearer to it."
    reportFailure("explore never reached \(report.unreached.quotedList). \(advice)\n\(report)", file: file, line: line)
  } else {
    print("\(file.description.lastPathPart):\(line): \(report)")
  }
  return report
}
