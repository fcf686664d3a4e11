import SprocketSimulation

/// What a search reached, and what it found.
public struct Exploration: Sendable, CustomStringConvertible {
  /// The run that broke a rule, if one did. The search stopped there.
  public let counterexample: Counterexample?
  /// How many runs were made.
  public let runCount: Int
  /// The simulated time of them all.
  public let simulatedTime: Duration
  /// For each condition that had to be reached, and each cause of a `whenever`, how many runs reached it.
  public let reached: [String: Int]
  /// The outputs and output parts that were the same in every run from start to end.
  public let unchangedOutputs: [String]
  /// The cases of the app's `Event` that were never reduced. A case of an enum within one is written as `vent.jammed`.
  public let unsentEvents: [String]
  /// The guards that overruled the app, such as `pump max-on`.
  public let trippedGuards: [String]

  var unreached: [String] { reached.filter { $0.value == 0 }.keys.sorted() }

  public var description: String {
    let seconds: Int64 = simulatedTime.components.seconds
    let time: String = seconds < 7200 ? "\(seconds) s" : "\(seconds / 3600) h"
    let counts: [String] = reached.sorted { $0.key < $1.key }.filter { $0.value > 0 }
      .map { "'\($0.printable)' in \($1)" }
    let lists: [(String, [String])] = [
      ("outputs that never changed", unchangedOutputs), ("events never sent", unsentEvents),
      ("guards that tripped", trippedGuards),
    ]
    let lines: [String] =
      ["explore made \(runCount) runs, of \(time) in all, and broke \(counterexample == nil ? "no" : "a") rule"]
      + (counts.isEmpty ? [] : ["  reached: \(counts.joined(separator: ", "))"])
      + lists.map { "  \($0): \($1.isEmpty ? "none" : $1.joined(separator: ", ").printable)" }
    return lines.joined(separator: "\n")
  }
}

/// A short run that breaks a rule.
public struct Counterexample: Sendable, CustomStringConvertible {
  /// The seed that found it.
  public let seed: Int
  /// What went wrong.
  public let reason: String
  /// The inputs, as a script that `TestBench.play` and `--script` both take.
  public let script: String

  public var description: String { "\(reason)\nThis script, shrunk from seed \(seed), replays it:\n\(script)" }
}

extension [String] {
  var quotedList: String { map { "'\($0.printable)'" }.joined(separator: ", ") }
}
