import Sprocket

/// Three wires of which two change with each event, and `SIZE` more that never do.
struct ThreeWires: App {
  struct Frame {
    var count: Int = 0
    var isOdd: Bool = false
    var mode: Int = 0
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Int, _ context: Context) {
    frame.count += 1
    frame.isOdd.toggle()
  }

  var wiring: some Wiring<Frame, Int> {
    Wire(Source(), event: { $0 })
    Wire(Sink(), model: \.count)
    Wire(Sink(), model: \.isOdd)
    Wire(Sink(), model: \.mode)
    for index in 0..<Workloads.size { Wire(Sink(), model: { $0.mode > index }) }
  }
}

/// The same, as a part of another app.
struct Scoped: App {
  struct Frame {
    var part: ThreeWires.Frame = ThreeWires.Frame()
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Int, _ context: Context) {}

  var wiring: some Wiring<Frame, Int> {
    Scope(ThreeWires(), frame: \.part, event: { $0 }, matching: { $0 })
  }
}

/// The same, with only the parent's case to find the child's events by.
struct ScopedByCase: App {
  enum Event {
    case part(Int)
    case other(Int)
  }

  var seed: Scoped.Frame { Scoped.Frame() }

  func reduce(_ frame: inout Scoped.Frame, _ event: Event, _ context: Context) {}

  var wiring: some Wiring<Scoped.Frame, Event> {
    Scope(ThreeWires(), frame: \.part, event: Event.part)
  }
}

/// The same with real `Output` drivers, on virtual pins.
struct Outputs: App {
  var seed: Int { 0 }

  func reduce(_ count: inout Int, _ event: Int, _ context: Context) {
    count += 1
  }

  var wiring: some Wiring<Int, Int> {
    Wire(Source(), event: { $0 })
    Wire(Output("a"), model: { $0.isMultiple(of: 2) })
    Wire(Output("b"), model: { !$0.isMultiple(of: 2) })
    Wire(Output("c"), model: { $0 < 0 })
  }
}

/// Each event moves one of `SIZE` pending deadlines.
struct ManyDeadlines: App {
  var seed: Schedule<Int> {
    Schedule(Dictionary(uniqueKeysWithValues: (0..<Workloads.size).map { ($0, Instant(nanoseconds: .max / 2)) }))
  }

  func reduce(_ schedule: inout Schedule<Int>, _ event: Int, _ context: Context) {
    schedule[event % Workloads.size] = context.now + .seconds(1000 + event * 7919 % 1000)
  }

  var wiring: some Wiring<Schedule<Int>, Int> {
    Wire(Source(), event: { $0 })
    Wire(Deadlines(), model: \.self)
  }
}

/// Each event changes one of `SIZE` bytes in the frame.
struct LargeFrame: App {
  struct Frame {
    var samples: [UInt8] = Array(repeating: 0, count: Workloads.size)
    var count: Int = 0
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Int, _ context: Context) {
    frame.samples[event % frame.samples.count] &+= 1
    frame.count += 1
  }

  var wiring: some Wiring<Frame, Int> {
    Wire(Source(), event: { $0 })
    Wire(Sink(), model: \.count)
    Wire(Sink(), model: { $0.samples[0] })
  }
}

/// A reducer that reads its history and plays a reel, in a part of the frame each.
struct HistoryAndReel: App {
  struct Frame {
    var count: Int = 0
    var reel: Reel<Int> = Reel(0, every: .seconds(1))
  }

  struct Averaging: Component {
    func reduce(_ count: inout Int, _ event: Int, _ context: Context) {
      count = event &+ context.history(of: Int.self).reduce(0, &+) / 16
    }

    var wiring: some Wiring<Int, Int> { History(depth: 8) }
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Int, _ context: Context) {
    if frame.reel.isPlaying { frame.reel.advance() } else { frame.reel.play(1...20) }
  }

  var wiring: some Wiring<Frame, Int> {
    Wire(Source(), event: { $0 })
    Wire(Sink(), model: { $0.reel.current })
    Scope(Averaging(), frame: \.count, event: { $0 }, matching: { $0 })
  }
}
