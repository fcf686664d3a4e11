import SprocketSimulation
import SprocketTesting
import Testing

/// `requires`, `off-when` and `min-off`, and `max-on` while the loop stands still.
@Suite struct PlantGuardTests {
  /// The frame is the names of the outputs that the app wants on.
  private func plant(
    _ tables: KeyValuePairs<String, String>, outputs: [String], seed: Set<String> = [], start: BenchStart = BenchStart()
  ) throws -> Rig<Set<String>, String> {
    try rig(seed, hearing: String.self, board: pins(tables), start: start) {
      for name in outputs { Wire(Output(name), model: { $0.contains(name) }, event: { .heard("\(name) \($0)") }) }
    }
  }

  private func garden(_ keys: String = "", seed: Set<String> = []) throws -> Rig<Set<String>, String> {
    try plant(
      ["lawn": keys, "bed": "", "pump": "requires = ['Lawn', 'bed']"], outputs: ["lawn", "pump", "bed"], seed: seed)
  }

  @Test func aPumpGoesOnAfterAValveAndOffBeforeTheLast() throws {
    let bench = try garden()
    let trace = bench.trace()
    bench.change { $0 = ["pump"] }
    #expect(bench.takeHeard() == ["pump requires"])
    #expect(bench.log == ["warning: pin 'pump' (chip line 5) is held off: it requires 'Lawn' or 'bed' to be on"])
    for wanted: Set in [["pump", "bed"], ["pump", "bed", "lawn"], ["pump", "lawn"], ["pump"]] {
      bench.change { $0 = wanted }
    }
    #expect(trace.value == ["bed on", "pump on", "lawn on", "bed off", "pump off", "lawn off"])
    #expect(bench.takeHeard() == ["pump requires"])
  }

  @Test func whatOneEventAllowsIsNoTrip() throws {
    let bench = try garden(seed: ["pump", "lawn"])
    let trace = bench.trace()
    bench.change { $0 = ["pump", "bed"] }
    bench.change { $0 = [] }
    #expect(trace.value == ["pump off", "lawn off", "bed on", "pump on", "pump off", "bed off"])
    #expect(bench.takeHeard().isEmpty && bench.log.isEmpty)
  }

  @Test func aStopSwitchesThePumpOffFirst() throws {
    let bench = try garden(seed: ["pump", "lawn"])
    let trace = bench.trace()
    bench.stop()
    #expect(trace.value == ["pump off", "lawn off"])
  }

  @Test func maxOnHoldsWhileTheLoopStandsStillAndTakesThePumpWithIt() throws {
    let bench = try garden("max-on = '1s'", seed: ["pump", "lawn"])
    let trace = bench.trace()
    bench.stall {
      bench.advance(by: .seconds(60))
      #expect(trace.value == ["pump off", "lawn off"])
    }
    #expect(bench.changes(of: "lawn") == [.on(at: .zero), .off(at: ms(1050))])
    #expect(bench.takeHeard() == ["lawn maxOn", "pump requires"])
    bench.change { $0 = ["pump"] }
    bench.change { $0 = ["pump", "lawn"] }
    #expect(!bench.isOn("lawn"), "the loop has only just seen it go off")
    bench.change { $0 = ["pump"] }
    bench.advance(by: ms(1))
    bench.change { $0 = ["pump", "lawn"] }
    #expect(bench.isOn("lawn") && bench.isOn("pump"))
  }

  @Test func aLimitSwitchStopsAMotorThoughTheAppDoesNotWireIt() throws {
    let bench = try plant(
      ["motor": "off-when = 'limit'", "limit": "debounce = '10ms'\nactive = 'low'"], outputs: ["motor"],
      seed: ["motor"],
      start: BenchStart(inputsOn: ["limit"]))
    bench.set("limit", to: false)
    bench.set("limit", to: true, bouncing: 0)
    #expect(bench.changes(of: "motor") == [.off(at: .zero), .on(at: ms(10)), .off(at: ms(20))])
    #expect(bench.takeHeard() == ["motor offWhen", "motor offWhen"])
    #expect(try bench.board.pin("motor").probe.tally.state?.description == "held off by off-when")
    #expect(!bench.log.contains { $0.hasPrefix("warning") }, "reaching a limit is no fault")
  }

  @Test func aGuardSeesBothEndsOfAnInputWhoseDriverWantsOne() throws {
    let bench = try rig((), hearing: Input.Event.self, board: pins(["motor": "off-when = 'limit'", "limit": ""])) {
      Wire(Output("motor"), model: { _ in true })
      Wire(Input("limit", edges: .toOn), event: Step.heard)
    }
    bench.pulse("limit", count: 2, width: ms(5), gap: ms(5))
    #expect(bench.changes(of: "motor").map(\.time) == [0, 0, 5, 10, 15].map(ms))
    #expect(bench.takeHeard().map(\.isOn) == [false, true, true])
  }

  @Test func aCompressorRestsAfterTheStartAndAfterEachRunWithNoTrip() throws {
    let bench = try plant(["fridge": "min-off = '3min'"], outputs: ["fridge"], seed: ["fridge"])
    bench.advance(by: .seconds(200))
    bench.change { $0 = [] }
    bench.change { $0 = ["fridge"] }
    bench.advance(by: .seconds(600))
    #expect(bench.changes(of: "fridge").map(\.time) == [0, 180, 200, 380].map { .seconds($0) })
    #expect(bench.takeHeard().isEmpty && bench.log.isEmpty && bench.simulation.loop.nextDeadline == nil)
  }

  @Test func aHoldIsInTheRecordingAndTheReplayPassesOverIt() throws {
    struct Gate: App {
      let seed = 0
      func reduce(_ frame: inout Int, _ trip: GuardTrip, _ context: Context) { frame += 1 }
      var wiring: some Wiring<Int, GuardTrip> { Wire(Output("motor"), model: { _ in true }, event: { $0 }) }
    }
    let board = "format = 1\n[pins.motor]\npin = 'virtual'\noff-when = 'limit'\n[pins.limit]\npin = 'virtual'"
    let text = try record(Gate(), board: board, script: "1s press limit")
    #expect(try lines("note", in: text).map { $0["text"]?.string } == ["held off by off-when", "no longer held off"])
    #expect(replay(text, through: Gate()).hasPrefix("1 events replayed, and no frame differs"))
  }

  @Test(arguments: [
    (
      "requires = 'vlave'", "", "4: 'a' requires 'vlave', which is not another pin in this file / did you mean 'valve'?"
    ),
    ("off-when = 'a'", "", "4: 'a' is off with 'a', which is not another pin"),
    ("requires = 'valve'", "requires = 'a'", "4: what 'a' requires goes round in a cycle"),
    ("requires = 'valve'", "interlock = 'a'", "4: 'a' can never be on"),
    ("requires = 'valve'\noff-when = 'valve'", "", "4: 'a' can never be on"),
    ("requires = 'valve'\ninterlock = 'c'", "requires = 'c'", "4: 'a' can never be on"),
    ("requires = []", "", "4: 'a' requires one of no pins"),
    ("min-off = '1s'\nsafe = 'hold'", "", "2: 'a' has a guard, which nothing enforces"),
    ("off-when = 'valve'", "", "4: 'off-when' takes inputs, but 'valve' is an output"),
    ("requires = 'c'", "", "4: 'a' requires 'c', which the app never uses"),
  ])
  func aGuardThatCannotWorkIsRefusedAtItsLine(mine: String, valves: String, problem: String) {
    let text =
      "format = 1\n[pins.a]\npin = 'virtual'\n\(mine)\n[pins.valve]\npin = 'virtual'\n\(valves)\n[pins.c]\npin = 'virtual'"
    let file = read(text, claims: [.output("a"), .output("valve")])
    #expect(file.report.hasErrors && file.summary.contains { $0.hasPrefix(problem) }, "\(file.summary)")
  }

  @Test func aFailedWriteIsLatchedThoughTheDriverIgnoresIt() throws {
    struct Careless: Driver {
      var pins: OutputPins?
      var claims: [Claim] { [.output("a"), .output("b")] }
      mutating func start(_ context: DriverContext) throws { pins = try context.openOutputs(["a", "b"]) }
      func render(_ bits: UInt64, _ context: DriverContext) {
        try? pins?.set(bits: 0)
        try? pins?.set(bits: bits)
      }
    }
    let bench = try rig(UInt64(1), hearing: Never.self, board: pins(["a": "interlock = 'b'", "b": ""])) {
      Wire(Careless(), model: { $0 })
    }
    bench.board.gpio.chip(labelled: "chip")?.writesToFail = 1
    #expect(failures { bench.change { $0 = 2 } }.first?.contains("the chip failed") == true)
    #expect(bench.changes(of: "b") == [.off(at: .zero)] && !bench.isOn("a") && bench.exitStatus == 1)
  }

  @Test func aChipThatDropsWritesIsReadBackAndPutRight() throws {
    let start = prepared { $0.gpio.chip(labelled: "chip")?.info.dropsErrors = true }
    let bench = try plant(["relay": ""], outputs: ["relay"], seed: ["relay"], start: start)
    let chip = try #require(bench.board.gpio.chip(labelled: "chip"))
    chip.writesToDrop = 1
    bench.change { $0 = [] }
    #expect(!bench.isOn("relay"))
    chip.writesToDrop = 100
    #expect(failures { bench.change { $0 = ["relay"] } }.first?.contains("does not take the level") == true)
  }
}
