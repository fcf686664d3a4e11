import Foundation
import SprocketJSON
import SprocketKinds
import SprocketLinux
import SprocketRecording
import SprocketSimulation
import SprocketTesting
import Testing

/// A run in virtual time with the flight recorder on, which stops as if it had been killed.
private final class Flight<A: App> {
  let path = NSTemporaryDirectory() + "flight-" + UUID().uuidString
  let simulation: Simulation
  private let app: A
  private(set) var recorder: FlightRecorder?

  init(_ app: A) throws {
    self.app = app
    let prepared = try PreparedApp(app, wiring: nil) { Program($0) }
    let log = Log(threshold: .error) { _, _ in }
    simulation = Simulation(prepared.program, plan: prepared.plan, poller: SimulatedPoller(), log: log)
    try simulation.start()
    let header = Header(app: "test", appVersion: nil, swiftType: "T.T", isSimulated: true, settings: prepared.settings)
    recorder = try FlightRecorder(
      of: simulation.loop, probes: simulation.board.devices.probes, header: header, in: FlightFolder(in: path), log: log
    )
  }

  deinit {
    try? simulation.loop.stop()
    try? FileManager.default.removeItem(atPath: path)
  }

  /// Afterwards the frames have been written, as they are between events in real time.
  func inject(_ event: A.Event, times: Int = 1) throws {
    for _ in 0..<times { try simulation.loop.inject(event) }
    recorder?.waitForFrames()
  }

  func saved(as type: ErasedType? = ErasedType(A.Event.self), recomputes: Bool = true) throws -> String {
    var bytes: [UInt8] = []
    try FlightRecording(in: FlightFolder(in: path), eventType: type)
      .write(recomputing: recomputes ? Recomputation(Program(app), poller: SimulatedPoller()) : nil) { bytes += $0 }
    return String(decoding: bytes, as: UTF8.self)
  }
}

private struct Ledger: App {
  enum Event: Codable {
    case add(Int)
    case table([String: Int])
    case text(String)
  }

  let seed = 0

  func reduce(_ frame: inout Int, _ event: Event, _ context: Context) {
    switch event {
    case .add(let number): frame += number
    case .table(let table): frame += table.values.reduce(0, +)
    case .text(let text): frame += text.utf8.count
    }
  }

  var wiring: some Wiring<Int, Event> { Control.reading("total", { $0 }) }
}

@Suite struct FlightRecorderTests {
  @Test func aSavedRecordingHasTheLinesOfAFullOne() throws {
    let flight = try Flight(RecordedMeter())
    try Script(text: meterScript, path: "script", for: flight.simulation.board).play(onRunning: flight.simulation)
    let (saved, full) = (try flight.saved(), try record(RecordedMeter(), script: meterScript))
    #expect(try lines("event", in: saved).count == 11)
    for type in ["header", "snapshot", "event", "pin", "port"] {
      #expect(try lines(type, in: saved) == lines(type, in: full), "\(type)")
    }
  }

  @Test(arguments: [Disclosure.redacted, .nothing]) func aHiddenWireLeavesNoTraceEvenInMemory(hides: Disclosure) throws
  {
    let flight = try Flight(RecordedMeter(hides: hides))
    for line in ["1234", "9876"] {
      flight.simulation.board.send(bytes(line + "\n"), to: try flight.simulation.board.port("port"))
      try flight.simulation.run(until: flight.simulation.now + ms(100))
      try flight.inject(.button(.released))
      try flight.inject(.button(.pressed))
    }
    for file in Paths.entries(of: flight.path + "/flight") where file != "manifest.json" {
      let content = try Data(contentsOf: URL(fileURLWithPath: "\(flight.path)/flight/\(file)"))
      #expect(content.range(of: Data("1234".utf8)) == nil && content.range(of: Data("9876".utf8)) == nil)
    }
    #expect(TestBench.replay(RecordedMeter(hides: hides), .text(try flight.saved()))?.presses == 52)
  }

  @Test func eventsThatCannotBePackedOrAreTooLargeStillReplay() throws {
    let flight = try Flight(Ledger())
    for event: Ledger.Event in [.table(["a": 1, "b": 2]), .text(String(repeating: "x", count: 400_000)), .add(4)] {
      try flight.inject(event)
    }
    let saved = try flight.saved()
    #expect(
      try lines("event", in: saved).map { $0["event"]?.description } == [
        #"{"table":{"a":1,"b":2}}"#, nil, #"{"add":4}"#,
      ])
    #expect(replay(saved, through: Ledger()).contains("1 events are left out, which are over 288 KiB"))
    #expect(TestBench.replay(Ledger(), .text(saved)) == 400_007)
  }

  @Test func aFullRoomBeginsWithTheFrameAndTheControlsOfItsTime() throws {
    let flight = try Flight(Ledger())
    for _ in 0..<50 { try flight.inject(.add(1), times: 1000) }
    let saved = try flight.saved(recomputes: false).utf8.split(separator: 0x0A)
    let snapshot = try JSON(parsing: Array(saved[1]))
    let first = try #require(snapshot["n"]?.integer)
    #expect((1...13_500).contains(first) && snapshot["frame"]?.integer == first)
    #expect(snapshot["controls"]?["total"]?.integer == first)
    #expect(try JSON(parsing: Array(saved[saved.count - 2]))["n"]?.integer == 50_000)
  }

  @Test func aFrameIsKeptNowAndThenAndAnImpureReducerInventsNoOthers() throws {
    struct Impure: App {
      let calls = Box(0)
      let seed = 0
      var wiring: some Wiring<Int, Int> { WireGroup {} }

      func reduce(_ frame: inout Int, _ event: Int, _ context: Context) {
        calls.value += 1
        frame = calls.value
      }
    }
    let flight = try Flight(Impure())
    try flight.inject(0)
    try flight.simulation.run(until: at(11_000))
    try flight.simulation.settle()
    try flight.inject(0)
    #expect(throws: Fault.self) { try flight.saved() }
    #expect(try lines("event", in: flight.saved(recomputes: false)).first?["changes"]?.description == "[[[],1]]")
  }

  @Test func aDeadlineFromBeforeTheClockBeganIsRecordedAsItWas() throws {
    struct Overdue: App {
      struct Frame: Codable, Equatable {
        var due: Instant?
        var late: [Duration] = []
      }
      let seed = Frame()
      var wiring: some Wiring<Frame, Bool> {
        Wire(Input("arm"), event: { _ in false })
        Wire(Deadline(), model: \.due, event: true)
      }

      func reduce(_ frame: inout Frame, _ isDue: Bool, _ context: Context) {
        if isDue { frame.late.append(context.now - context.occurred) }
        frame.due = frame.late.isEmpty ? context.now - .seconds(3600) : nil
      }
    }
    let flight = try Flight(Overdue())
    try flight.inject(false)
    try flight.simulation.run(until: at(10))
    for recording in [try flight.saved(), try record(Overdue(), script: "0s set arm on\n1s end")] {
      #expect(TestBench.replay(Overdue(), .text(recording))?.late == [.seconds(3600)])
    }
  }

  @Test func aSignalDuringTheSavingDoesNotHideAFault() throws {
    let flight = try Flight(Ledger())
    try flight.inject(.add(1))
    flight.recorder?.end(.fault("the pump has gone"), at: at(1))
    flight.recorder?.lastWords(6)
    #expect(try lines("end", in: flight.saved()).first?["fault"]?.string == "the pump has gone")
  }

  @Test func changesThatOutgrowTheirPartGoOnInTheNext() throws {
    struct Bulk: App {
      let seed = ""
      var wiring: some Wiring<String, String> { WireGroup {} }

      func reduce(_ frame: inout String, _ event: String, _ context: Context) {
        if !event.isEmpty { frame = String(event.prefix(150_000)) }
      }
    }
    let flight = try Flight(Bulk())
    // Too large to record, so the frame after each is needed. Only one such frame fits in a part.
    for letter in "abc" { try flight.inject(String(repeating: letter, count: 300_000)) }
    try flight.inject("")
    #expect(TestBench.replay(Bulk(), .text(try flight.saved()))?.first == "c")
  }

  @Test func aBuildWithOtherEventsSavesThoseThatAreTheSameAndNamesTheRest() throws {
    enum Later: Codable {
      case new
      case text(String)
      case add(Double)
    }
    let flight = try Flight(Ledger())
    for event: Ledger.Event in [.add(1), .text("a"), .table(["b": 2])] { try flight.inject(event) }
    let saved = try flight.saved(as: ErasedType(Later.self), recomputes: false)
    #expect(
      try lines("event", in: saved).map { $0["event"]?.description } == [nil, #"{"text":"a"}"#, #"{"table":{"b":2}}"#])
    #expect(saved.contains("which have changed, are left out: add"))
    #expect(try flight.saved(as: nil, recomputes: false).contains("its events are left out"))
  }

  @Test func aDamagedJournalIsSavedUpToTheDamage() throws {
    let flight = try Flight(Ledger())
    for event: Ledger.Event in [.add(1), .text("abc"), .table(["b": 2]), .add(2)] { try flight.inject(event) }
    let url = URL(fileURLWithPath: flight.path + "/flight/records")
    try flight.simulation.loop.stop()
    let whole = try Data(contentsOf: url).prefix(1024)
    var cutShort = 0
    for index in 0..<600 {
      var damaged = whole
      damaged[index] ^= 0x85
      try damaged.write(to: url)
      guard let saved = try? flight.saved(recomputes: false) else {
        #expect(index < 256, "only damage to the table of parts may lose it all")
        continue
      }
      if try !lines("gap", in: saved).isEmpty { cutShort += 1 }
    }
    #expect(cutShort > 20)
  }
}
