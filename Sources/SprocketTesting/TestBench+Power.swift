import SprocketSimulation

extension TestBench {
  /// How many times the app has started again after a power cut.
  public var restartCount: Int { simulation.startCount - 1 }

  /// Ends the app as a power cut would: stored state that was still waiting for its write is lost.
  public func cutPower(file: StaticString = #filePath, line: UInt = #line) {
    checking(file, line) { try simulation.cutPower() }
  }

  /// Cuts the power, lets the world go on for a while, and starts the app again from its stored state.
  public func cutPower(for duration: Duration, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { _ in
      try simulation.cutPower()
      try wait(duration)
      try simulation.restorePower()
    }
  }
}
