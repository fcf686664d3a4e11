import Glibc
import Sprocket

/// An app that does, on a line from its console, the things that only a real process can show.
@main struct TestRig: App {
  struct Frame: Codable {
    var isRunning = true
    var isReversed = false
    var drivesGuarded = false
    var alarms: Set<TimeOfDay> = []
    var lampDuty = 0.0
    var hop = 0
    var hangsAtStop = false
    var hangsInModel = false
    var hangsInDriver = false
    var console = Serial.Model()
    var lifecycle = Lifecycle.Model()
    var tally = Tally()
    var storesForEver = false
    var series: [Int]?
  }

  /// Several disk blocks long, so that a write can be torn.
  struct Tally: Codable, Equatable {
    var count = 0
    var ballast = String(repeating: "x", count: 10_000)
  }

  enum Event: Codable {
    case console(Serial.Event)
    case stored(StoredEvent)
    case other(String)
  }

  struct Settings: Decodable {
    var isRaw = false
    var stores = false
    var storeInterval = Duration.zero
    var seriesLength = 0
    var trapsInFirstRender = false
  }

  /// Runs work on the main actor whenever its model changes.
  struct MainActorHop: Driver {
    let inbox: Inbox<String>

    func render(_ hop: Int, _ context: DriverContext) {
      guard hop > 0 else { return }
      let isOwnThread = getpid() != Int32(readLink("/proc/thread-self").split(separator: "/").last ?? "")
      Task { @MainActor [inbox] in _ = inbox.send("main actor ran; own thread \(isOwnThread)") }
    }

    private func readLink(_ path: String) -> String {
      var buffer = [UInt8](repeating: 0, count: 64)
      let count = buffer.withUnsafeMutableBytes {
        readlink(path, $0.baseAddress!.assumingMemoryBound(to: CChar.self), 64)
      }
      return String(decoding: buffer.prefix(max(count, 0)), as: UTF8.self)
    }
  }

  /// Never returns from a render of true.
  struct Hang: Driver {
    func render(_ hangs: Bool, _ context: DriverContext) {
      if hangs { context.log.info("spinning") }
      while hangs { sched_yield() }
    }
  }

  static let version = "9.9"
  var settings = Settings()
  var seed: Frame { Frame(series: settings.seriesLength == 0 ? nil : Array(0..<settings.seriesLength)) }
  let inbox = Inbox<String>()

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .console(.received(let bytes)) where settings.isRaw: frame.console.send(bytes: bytes)
    case .console(.received("spin")):
      context.log.info("spinning")
      while frame.isRunning { sched_yield() }
    case .console(.received("spin-model")):
      context.log.info("spinning")
      frame.hangsInModel = true
    case .console(.received("spin-driver")): frame.hangsInDriver = true
    case .console(.received("chatter")):
      for number in 0..<20_000 { context.log.info("line \(number) of a great deal of chatter") }
      frame.console.send("done chatter\n")
    case .console(.received("spin-deaf")):
      var all = sigset_t()
      sigfillset(&all)
      pthread_sigmask(SIG_BLOCK, &all, nil)
      while frame.isRunning { sched_yield() }
    case .console(.received("complain 1000")):
      for _ in 0..<1000 { context.log.error("the same complaint") }
      frame.console.send("done complain 1000\n")
    case .stored(.saved):
      frame.console.send("saved \(frame.tally.count)\n")
      if frame.storesForEver { frame.tally.count += 1 }
    case .stored(let news): context.log.info("stored \(news) \(frame.tally.count)")
    case .console(.received(let line)): obey(String(decoding: line, as: UTF8.self).split(separator: " "), &frame)
    case .console(.status(let status)): context.log.info("status \(status) lines \(status.lines.rawValue)")
    case .other(let text):
      context.log.info("event \(text)")
      while text == "stopping", frame.hangsAtStop { sched_yield() }
      if text == "stopping" { frame.console.send("bye\n") }
    }
  }

  private func obey(_ words: [Substring], _ frame: inout Frame) {
    let number = words.dropFirst().first.flatMap { Int($0) } ?? 0
    switch words.first {
    case "fatal": fatalError("planted")
    case "index": frame.hop = [1, 2, 3][number]
    case "recurse": frame.hop = recurse(number)
    case "libc-exit": exit(9)
    case "crash-elsewhere": Task.detached { fatalError("planted") }
    case "exit": frame.lifecycle.exit(status: UInt8(number))
    case "hang-at-stop": frame.hangsAtStop = true
    case "series": frame.series = Array(0..<number)
    case "hop": frame.hop += 1
    case "store": frame.tally.count = number
    case "store-for-ever": (frame.tally.count, frame.storesForEver) = (frame.tally.count + 1, true)
    case "reverse": frame.isReversed = number == 1
    case "guarded": frame.drivesGuarded = true
    case "duty": frame.lampDuty = Double(number) / 100
    case "alarm": frame.alarms = [TimeOfDay(hour: number)]
    case "flood": for _ in 0..<number { frame.console.send(bytes: repeatElement(46, count: 1000)) }
    case "baud": frame.console.baud = number
    case "dtr": frame.console.dtr = number == 1
    case "rts": frame.console.rts = number == 1
    case "modem": frame.console.requestModemLines()
    case "break": frame.console.sendBreak(for: .milliseconds(50))
    default: break
    }
    frame.console.send(framed: "done \(words.joined(separator: " "))")
  }

  @inline(never) private func recurse(_ depth: Int) -> Int {
    depth < 0 ? 0 : recurse(depth + 1) ^ recurse(depth + 2)
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Lifecycle(), model: \.lifecycle, event: { .other("\($0)") })
    Wire(Input("sensor"), event: { .other("sensor \($0.cause) \($0.isOn) \($0.lostCount ?? 0)") })
    Wire(Output("pump"), model: \.isRunning)
    Wire(Output("relay"), model: \.isReversed)
    Wire(Output("brake"), model: { !$0.isRunning })
    Wire(Output("forward"), model: { $0.drivesGuarded && !$0.isReversed }, event: { .other("forward \($0)") })
    Wire(Output("reverse"), model: { $0.drivesGuarded && $0.isReversed }, event: { .other("reverse \($0)") })
    Wire(PWM("lamp"), model: { PWM.Model(duty: $0.lampDuty, frequency: 20) })
    Wire(WallClock(), model: \.alarms, event: { .other("clock \($0.cause) \($0.time)") })
    Wire(MainActorHop(inbox: inbox), model: \.hop)
    Wire(Hang(), model: \.hangsInDriver)
    Wire(
      Hang(),
      model: { [trapsInFirstRender = settings.trapsInFirstRender] frame in
        while frame.hangsInModel { sched_yield() }
        precondition(!trapsInFirstRender, "planted")
        return false
      })
    Wire(inbox, event: Event.other)
    Wire(StatusLine { "lamp at \($0)" }, model: \.lampDuty)
    if settings.stores { Wire(Stored("tally", every: settings.storeInterval), model: \.tally, event: Event.stored) }
    if settings.isRaw {
      Wire(Serial("console"), model: \.console, event: Event.console)
    } else {
      Wire(Serial("console", framing: .lines), model: \.console, event: Event.console)
    }
  }
}
