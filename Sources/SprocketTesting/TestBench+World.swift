import SprocketSimulation

extension TestBench {
  /// The bench's world as it is now.
  /// - Throws: If the bench has no world, or one of another type.
  public func world<Plant: World>(_ type: Plant.Type) throws -> Plant {
    let running: RunningWorld = try simulation.board.runningWorld()
    guard let world = running.value as? Plant else {
      throw Fault(.other, "the bench's world is a \(running.name), not a \(type)")
    }
    return world
  }

  /// Changes the world. The app senses the change after the world's next step.
  public func changeWorld<Plant: World>(
    _ type: Plant.Type, file: StaticString = #filePath, line: UInt = #line, _ change: (inout Plant) -> Void
  ) {
    checking(file, line) {
      var world: Plant = try world(type)
      change(&world)
      simulation.board.world?.value = world
    }
  }

  /// Switches one of the world's faults on or off. The app senses it after the world's next step.
  public func setFault(_ name: String, to isOn: Bool, file: StaticString = #filePath, line: UInt = #line) {
    checking(file, line) { try simulation.board.runningWorld().set(fault: name, to: isOn) }
  }

  /// Gives an input or a part back to the world, after the test has set it by hand.
  public func release(_ name: String, file: StaticString = #filePath, line: UInt = #line) {
    checking(file, line) { try simulation.board.release(name) }
  }
}
