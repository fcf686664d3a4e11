import SprocketSimulation

/// How things are when a bench's app starts. By default inputs are off, devices are plugged in, and the calendar
/// clock is synchronised, at the start of 2030 in UTC.
public struct BenchStart {
  private let inputsOn: [String]
  private let unplugged: [String]
  private let wallClock: LocalTime?
  private let isSynchronised: Bool

  let disk: BenchDisk?
  var world: (any World)?

  package var prepare: (SimulatedBoard) throws -> Void = { _ in }

  /// Describes the start.
  /// - Parameters:
  ///   - inputsOn: The inputs that are already on.
  ///   - unplugged: The ports whose device is not there.
  ///   - wallClock: What the calendar clock reads.
  ///   - isSynchronised: Whether a time service is keeping it right.
  ///   - disk: The stored state of an earlier bench. With none, nothing has been stored.
  public init(
    inputsOn: [String] = [], unplugged: [String] = [], wallClock: LocalTime? = nil, isSynchronised: Bool = true,
    disk: BenchDisk? = nil
  ) {
    self.disk = disk
    self.inputsOn = inputsOn
    self.unplugged = unplugged
    self.wallClock = wallClock
    self.isSynchronised = isSynchronised
  }

  func apply(to board: SimulatedBoard) throws {
    world.map(board.surround(with:))
    for name in inputsOn { board.set(try board.input(name), to: true) }
    for name in unplugged { board.set(try board.port(name), plugged: false) }
    if let wallClock { board.clock.set(wallClock) }
    board.clock.isSynchronised = isSynchronised
    try prepare(board)
  }
}
