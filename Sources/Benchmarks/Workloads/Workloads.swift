import Glibc
import Sprocket

/// The apps whose instructions and allocations are counted. `WORKLOAD` names one, `EVENTS` is how many events it
/// reduces before it stops, and `SIZE` is how many wires, deadlines or bytes it has. While allocations are being counted,
/// it first reduces as many again, to warm up.
@main enum Workloads {
  static let events: Int = Int(setting("EVENTS")) ?? 1000
  static let size: Int = Int(setting("SIZE")) ?? 0

  static func main() async {
    switch setting("WORKLOAD") {
    case "wires": await ThreeWires.main()
    case "scoped": await Scoped.main()
    case "scoped-by-case": await ScopedByCase.main()
    case "outputs": await Outputs.main()
    case "deadlines": await ManyDeadlines.main()
    case "large-frame": await LargeFrame.main()
    case "history": await HistoryAndReel.main()
    case "parts": await Parts.main()
    case "ports": await Ports.main()
    case "cancelling": await Cancelling.main()
    case "keys": await ManyKeys.main()
    case "debouncing": await Debouncing.main()
    case "ticks": await Ticks.main()
    case "soak": await Soak.main()
    case let other: fatalError("there is no workload called '\(other)'")
    }
  }

  private static func setting(_ name: String) -> String {
    getenv(name).map { String(cString: $0) } ?? ""
  }
}

/// Emits its events as fast as the loop takes them, and then stops the app.
struct Source: Driver {
  private typealias Count = @convention(c) () -> Int

  /// From `count_allocations.c`, if that is preloaded.
  private let allocations: Count? = dlsym(nil, "allocations_on_the_loop").map { unsafeBitCast($0, to: Count.self) }
  private var remaining: Int = Workloads.events
  private var whenWarm: Int?
  private var atEnd: Int?

  mutating func nextEvent(_ context: DriverContext) -> Int? {
    guard remaining > 0 || startsAgain(context) else { return nil }
    remaining -= 1
    return remaining
  }

  @inline(never) private mutating func startsAgain(_ context: DriverContext) -> Bool {
    if let allocations, whenWarm == nil {
      (whenWarm, remaining) = (allocations(), Workloads.events)
      return true
    }
    atEnd = atEnd ?? allocations?()
    context.requestStop()
    return false
  }

  func stop(_ context: DriverContext) {
    if let whenWarm, let atEnd { print("allocations", whenWarm, atEnd) }
  }
}

/// Stands for hardware. It counts its renders and prints the count, which shows that the work was really done.
struct Sink<Model>: Driver {
  private var last: Model?
  private var renders: Int = 0

  mutating func render(_ model: Model, _ context: DriverContext) {
    last = model
    renders &+= 1
  }

  func stop(_ context: DriverContext) {
    print(renders)
  }
}
