import SprocketSimulation

extension TestBench {
  /// Plays a script in the format of `--script`, with its times counted from now.
  public func play(_ script: String, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { _ in try read(script).play(onRunning: simulation) }
  }

  /// Plays a script, and fails the test if it breaks a rule. This keeps what `explore` has found as a test.
  ///
  /// Conditions that a search must reach are not demanded of one script. The bench is no longer exhaustive afterwards.
  public func play(
    _ script: String, file: StaticString = #filePath, line: UInt = #line, rules: (Rules) throws -> Void
  ) {
    act(file, line) { _ in
      let script: Script = try read(script)
      let trial: Trial = try Trial(self) { try rules($1) }
      trial.play(script)
      if let failure = trial.failure { throw Fault(.other, failure.reason) }
    }
  }

  private func read(_ text: String) throws -> Script {
    let script = try Script(text: text, path: "<script>", for: simulation.board, controls: simulation.loop.controls)
    guard script.steps.allSatisfy({ $0.time != nil }) else {
      throw Fault(.other, "the app has already started; instead of 'before', give the bench a BenchStart")
    }
    return script
  }
}
