import SprocketSimulation

/// What a bench has seen happen.
final class Journal<Frame: Sendable, Event: Sendable> {
  private final class Lines: Sendable {
    let all: Locked<[String]> = Locked([])
  }

  /// The way in for events that the test makes up.
  let inbox: Inbox<Event> = Inbox()
  var events: [Event] = []
  var traffic: [SimulatedBoard.Traffic] = []
  var onEvent: ((Event) -> Void)?
  var activities: [any Sendable] = []
  private let lines: Lines = Lines()

  var log: Log {
    Log(threshold: .debug) { [lines] level, message in lines.all.withLock { $0.append(level.line(message)) } }
  }

  var logLines: [String] { lines.all.withLock { $0 } }

  /// The app's program, with this journal listening in.
  func program(seed: Frame, wiring: some Wiring<Frame, Event>, reduce: @escaping (inout Frame, Event, Context) -> Void)
    -> Program
  {
    let wires = WireGroup<Frame, Event> {
      wiring
      Wire(inbox, event: { $0 })
      Wire(
        IdleDriver(), following: { _, _, _, context in context.forEachActivity { self.activities.append($0.value) } })
    }
    return Program(seed: seed, wiring: wires) { [self] frame, event, context in
      events.append(event)
      onEvent?(event)
      reduce(&frame, event, context)
    }
  }

  func changes(of pin: String, from start: Int = 0) -> [PinChange] {
    traffic[start...].filter { $0.name == pin }.compactMap { entry in
      switch entry.kind {
      case .input(let isOn), .output(let isOn): PinChange(isOn: isOn, time: entry.time - .zero)
      default: nil
      }
    }
  }

  func bytes(to port: String, from start: Int = 0) -> [UInt8] {
    traffic[start...].filter { $0.name.isSameName(as: port) }.flatMap { entry -> [UInt8] in
      if case .transmitted(let bytes) = entry.kind { bytes } else { [] }
    }
  }
}
