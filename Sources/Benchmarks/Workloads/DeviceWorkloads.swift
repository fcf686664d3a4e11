import Glibc
import Sprocket

/// Answers each line on each of `SIZE` ports, which are called p0, p1 and so on.
struct Ports: App {
  var seed: [Serial.Model] { Array(repeating: Serial.Model(), count: Workloads.size) }

  func reduce(_ ports: inout [Serial.Model], _ event: (port: Int, event: Serial.Event), _ context: Context) {
    if case .received = event.event { ports[event.port].send("ok\n") }
  }

  var wiring: some Wiring<[Serial.Model], (port: Int, event: Serial.Event)> {
    for index in 0..<Workloads.size {
      Wire(Serial("p\(index)", framing: .lines), models: \.self, at: index, event: { (index, $0) })
    }
  }
}

/// Prints, for each tick of a 1 kHz ticker, how many nanoseconds after its place on the grid it was rendered.
struct Ticks: App {
  struct Frame: Equatable, Codable {
    var start: Instant?
    var ticks: Int = 0
  }

  struct Stopwatch: Driver {
    private var lateness: [Int64] = []

    mutating func start(_ context: DriverContext) {
      lateness.reserveCapacity(Workloads.events + 16)
    }

    mutating func render(_ frame: Frame, _ context: DriverContext) {
      guard let start = frame.start else { return }
      var time = timespec()
      clock_gettime(CLOCK_MONOTONIC, &time)
      lateness.append(Int64(time.tv_sec * 1_000_000_000 + time.tv_nsec - frame.ticks * 1_000_000) - start.nanoseconds)
      if lateness.count >= Workloads.events { context.requestStop() }
    }

    func stop(_ context: DriverContext) {
      print(lateness.map(String.init).joined(separator: "\n"))
    }
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ tick: Ticker.Event, _ context: Context) {
    frame.start = frame.start ?? context.occurred - .milliseconds(1)
    frame.ticks += 1 + tick.missed
  }

  var wiring: some Wiring<Frame, Ticker.Event> {
    Wire(Ticker(every: .milliseconds(1)), event: { $0 })
    Wire(Stopwatch(), model: { $0 })
  }
}
