import SprocketSimulation

extension TestBench {
  /// The model of a part's chip, through which a test sets what it senses, sees what it shows, and makes it fail.
  /// - Throws: If the app has no part of that name, or its model has another type.
  public func chip<Chip: SimulatedChip>(_ name: String, as type: Chip.Type = Chip.self) throws -> Chip {
    try simulation.board.chip(name, as: type)
  }

  /// The duty of a hardware PWM channel, from 0 to 1.
  public func duty(_ channel: String, file: StaticString = #filePath, line: UInt = #line) -> Double {
    checking(file, line) { try simulation.board.chip(channel, as: HardwarePWM.Simulated.self).duty } ?? 0
  }
}
