import Foundation
import Sprocket
import SprocketJSON
import SprocketKinds
import SprocketTesting
import Testing

@testable import counter

/// A file of each version of each format, as a user would have it. They must open for ever, so never edit one.
@Suite struct FixtureTests {
  @Test func aWiringFileAndABoardDescriptionOfFormat1() throws {
    let file = WiringFile(try SourceFile(reading: "Tests/Fixtures/wiring-1.toml", faultKind: .other))
    #expect(file.report.diagnostics.map(\.message) == ["Linux's driver of 'mcp23017' ignores the 'bias' of 'float'"])
    #expect(!file.report.hasErrors)

    func pin(_ name: String, line: Int?, _ change: (inout PinSpec) -> Void = { _ in }) -> PinSpec {
      var pin = PinSpec(name: name, line: line.map { LineAddress(chip: "mcp23017", offset: $0) })
      change(&pin)
      return pin
    }
    let pins = [
      pin("float", line: 0) {
        ($0.isActiveLow, $0.bias, $0.debounce, $0.queueDepth) = (true, .pullUp, .milliseconds(10), 64)
      },
      pin("forward", line: 1) {
        ($0.drive, $0.interlock, $0.deadTime, $0.maxOn) = (.openDrain, ["reverse"], .milliseconds(300), .seconds(600))
      },
      pin("reverse", line: 7), pin("lamp", line: nil) { $0.safe = .hold },
    ]
    let uart = try #require(file.plan.ports.first?.device)
    #expect(try DeviceHost().serial.locate(uart) == "/dev/ttyAMA3")
    var (bus, rs485) = (PortSpec(name: "bus", device: uart), PortSpec.RS485())
    (rs485.isRTSHighWhileSending, rs485.delayBefore, rs485.delayAfter) = (false, .milliseconds(1), .milliseconds(2))
    (bus.baud, bus.parity, bus.stopBits, bus.rs485) = (9600, .even, 2, rs485)
    let adapter = USBIdentity(vendor: 0x0403, product: 0x6001, serial: "A1B2", path: "1-1.2", interface: 1)
    var modem = PortSpec(name: "modem", device: .usb(adapter))
    (modem.flowControl, modem.isExclusive, modem.dropsDTROnClose) = (.rtsCts, false, false)
    (modem.settle, modem.flushesOnOpen) = (.seconds(2), true)
    #expect(file.plan.pins == pins && file.plan.ports == [bus, modem] && file.plan.devices.count == 6)
  }

  @Test func storedStateOfFormat1() throws {
    enum Mode: Codable, Equatable {
      case idle
      case filling(Int)
    }
    struct Value: Codable, Equatable {
      var time = Duration.zero, bytes: [UInt8] = [], limit = 0.0, modes: [Mode] = []
      var zones: Set<Int> = [], names: [Int: String] = [:], day: LocalTime?, alarm: TimeOfDay?
    }
    let disk = BenchDisk()
    disk["value.json"] = try String(contentsOfFile: "Tests/Fixtures/state-1.json", encoding: .utf8)
    let bench = try TestBench<Value, Never>(seed: Value(), start: BenchStart(disk: disk)) {
      Wire(Stored("value"), model: \.self)
    }
    let expected = Value(
      time: .milliseconds(1500), bytes: [0, 65, 255], limit: .infinity, modes: [.idle, .filling(3)], zones: [1, 2],
      names: [7: "seven"], day: LocalTime(unixSeconds: 1_800_000_000, utcOffset: 3600), alarm: TimeOfDay(hour: 6))
    #expect(bench.frame == expected)
  }

  @Test func whatRelease3493970WroteOpensWhole() throws {
    let folder = "Tests/Fixtures/3493970"
    let file = WiringFile(try SourceFile(reading: "\(folder)/wiring.toml", faultKind: .other))
    #expect(file.report.text == "" && file.plan.pins.map(\.line?.offset) == [17, 27])

    struct Tally: Codable, Equatable { var count = 0, ballast = "" }
    let disk = BenchDisk()
    disk["tally.json"] = try String(contentsOfFile: "\(folder)/tally.json", encoding: .utf8)
    let bench = try TestBench<Tally, Never>(seed: Tally(), start: BenchStart(disk: disk)) {
      Wire(Stored("tally"), model: \.self)
    }
    #expect(bench.frame == Tally(count: 42, ballast: String(repeating: "x", count: 10_000)) && bench.log.isEmpty)

    #expect(TestBench.replay(Counter(), .file("\(folder)/counter.jsonl"))?.count == 3)
  }

  @Test func aRecordingOfFormat1() {
    #expect(TestBench.replay(Counter(), "Tests/Fixtures/recording-1.jsonl")?.blinkPeriod == .milliseconds(250))
  }

  /// Recordings and stored state hold these, so a field that is renamed or added, or a member renamed, would break them.
  @Test func everyValueOfTheLibrarysOwnAsFormat1WritesIt() throws {
    let fixture = try JSON(parsing: SourceFile.bytes(at: "Tests/Fixtures/values-1.json", faultKind: .other))
    var unchecked = Set(fixture.members?.map(\.name) ?? [])
    func check<Value: Codable>(_ key: String, _ values: [Value]) throws {
      let json = try #require(fixture[key])
      #expect(try JSON(encoding: values) == json, "\(key)")
      #expect(try JSON(encoding: json.decode([Value].self)) == json, "\(key)")
      unchecked.remove(key)
    }
    var (lost, reel) = (Button.Event.edgesLost, Reel(1, every: .milliseconds(200)))
    lost.lostCount = 4
    reel.play([2, 3])
    let (instant, time) = (Instant(nanoseconds: 5), LocalTime(unixSeconds: 1_800_000_000, utcOffset: 3600))
    let lines: Serial.ModemLines = [.dtr, .rts, .cts, .dsr, .carrier, .ring]
    let statuses: [Serial.Status] = [
      .connected, .disconnected, .absent, .unavailable, .congested, .drained, .tooLong, .malformed, .truncated,
      .lineErrors, .breakReceived, .unsupported,
    ]
    let news: [StoredEvent] = [
      .fresh, .restored, .migrated, .recovered, .lost, .saved, .diskFull, .diskReadOnly, .writeFailed,
    ]
    let levels = [
      Input.Event(isOn: true, cause: .start), .init(isOn: false), .init(isOn: true, cause: .loss, lostCount: 2),
    ]
    let serial: [Serial.Event] = [
      .received([111, 107]), .status(.dropped.counting(7)), .status(.modemLines.showing(lines)),
    ]
    try check("button", [.pressed, .released, .held, .doubleClicked, .downAtStart, lost])
    try check("input", levels)
    try check("encoder", [RotaryEncoder.Event.clockwise, .anticlockwise, .edgesLost])
    try check("pulses", [PulseCounter.Event(count: 3, interval: .seconds(1), isExact: false)])
    try check("trip", [GuardTrip.interlock, .maxOn.on(pin: 2)])
    try check("pwm", [PWM.Model.tone(440)])
    try check("tick", [Ticker.Event(missed: 1)])
    try check("deadline", [Deadline.Event()])
    try check("instant", [instant])
    try check("schedule", [Schedule(["a": instant])])
    try check("clock", [WallClock.Event(cause: .alarm, time: time, scheduled: TimeOfDay(hour: 6))])
    try check("clockCause", [WallClock.Cause.start, .missedAlarm, .step, .synchronisation, .minute])
    try check("serial", serial)
    try check("status", statuses)
    try check("port", [Serial.Model(baud: 9600, dtr: true, rts: false), Serial.Model()])
    try check("bytes", [ByteString([97, 0])])
    try check("requests", [Requester.Model()])
    try check("answer", [Requester.Event(id: 1, reply: [111, 107]), Requester.Event(failure: .timedOut)])
    try check("failure", [Requester.Failure.invalidReply, .portAway, .tooMany])
    try check("stored", news)
    try check("life", [Lifecycle.Event.started, .hangUp, .stopping])
    try check("exit", [Lifecycle.Model()])
    try check("printer", [Printer.Event(droppedCount: 2)])
    try check("channel", [Channel<Int>.Loss(count: 2)])
    try check("reel", [reel])
    #expect(unchecked.isEmpty)
  }
}
