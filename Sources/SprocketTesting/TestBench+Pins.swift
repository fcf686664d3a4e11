import SprocketSimulation

extension TestBench {
  /// Whether a pin is logically on.
  public func isOn(_ pin: String, file: StaticString = #filePath, line: UInt = #line) -> Bool {
    checking(file, line) { simulation.board.isOn(try simulation.board.pin(pin)) } ?? false
  }

  /// Each level that a pin has had, and when it began. An output's first entry is the first level it drove.
  public func changes(of pin: String, file: StaticString = #filePath, line: UInt = #line) -> [PinChange] {
    checking(file, line) { journal.changes(of: try simulation.board.pin(pin).name) } ?? []
  }

  /// Switches an input, and waits for its debouncer to agree. No time passes if it has that level already.
  ///
  /// A world no longer sets that input, until ``release(_:file:line:)``.
  /// - Parameter bouncing: How many times the contact springs back first, at intervals of 0.1 ms.
  public func set(_ input: String, to isOn: Bool, bouncing: Int = 0, file: StaticString = #filePath, line: UInt = #line)
  {
    act(file, line) { board in
      let pin = try board.input(input)
      guard pin.isOn != isOn || bouncing > 0 else { return board.set(pin, to: isOn) }
      try move(pin, to: isOn, bouncing: bouncing)
      try wait(pin.level.settlingTime)
    }
  }

  /// Presses a button and lets it go, each with `bouncing` bounces, and waits for its debouncer to agree.
  /// - Parameter duration: How long it is down. By default 0.1 s, or twice its debounce period if that is more.
  public func press(
    _ input: String, for duration: Duration? = nil, bouncing: Int = 0, file: StaticString = #filePath,
    line: UInt = #line
  ) {
    act(file, line) { board in
      let pin = try board.input(input)
      try move(pin, to: true, bouncing: bouncing)
      try wait(duration ?? pin.pressDuration)
      try move(pin, to: false, bouncing: bouncing)
      board.endPress(of: pin)
      try wait(pin.level.settlingTime)
    }
  }

  /// Gives an input a train of clean pulses, each on for `width` and then off for `gap`.
  public func pulse(
    _ input: String, count: Int = 1, width: Duration = .milliseconds(1), gap: Duration = .milliseconds(1),
    file: StaticString = #filePath, line: UInt = #line
  ) {
    act(file, line) { board in
      let pin = try board.input(input)
      for _ in 0..<max(count, 0) {
        board.set(pin, to: true)
        try wait(width)
        board.endPress(of: pin)
        try wait(gap)
      }
    }
  }

  private func move(_ pin: SimulatedBoard.Pin, to isOn: Bool, bouncing: Int) throws {
    for step in 0..<2 * max(bouncing, 0) {
      simulation.board.set(pin, to: isOn == step.isMultiple(of: 2))
      try wait(.microseconds(100))
    }
    simulation.board.set(pin, to: isOn)
  }
}

/// A pin taking a level.
public struct PinChange: Hashable, Sendable, CustomStringConvertible {
  /// The logical level.
  public let isOn: Bool
  /// The time since the bench started.
  public let time: Duration

  /// The pin went on at `time`.
  public static func on(at time: Duration) -> PinChange { PinChange(isOn: true, time: time) }

  /// The pin went off at `time`.
  public static func off(at time: Duration) -> PinChange { PinChange(isOn: false, time: time) }

  public var description: String { "\(isOn ? "on" : "off") at \(time.written)" }
}
