import Sprocket
import SprocketJSON
import SprocketLinux
import SprocketRecording
import SprocketSimulation
import Testing

/// Controls and worlds in recordings.
@Suite struct RecordedValuesTests {
  struct Oven: App {
    struct Frame: Codable {
      var target = 20.0
      var reading: Double?
    }
    enum Event: Codable {
      case target(Double)
      case nothing
    }

    var hasControls = true
    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      if case .target(let target) = event { (frame.target, frame.reading) = (target, target > 100 ? nil : target) }
    }

    var wiring: some Wiring<Frame, Event> {
      if hasControls {
        Control.number("target", \.target, in: 0...200, unit: .celsius, event: Event.target)
        Control.reading("reading", \.reading)
        Control.reading("secret", { "pin \($0.target)" }).redacted()
        Control.button("reset", event: .nothing)
      }
    }
  }

  struct Room: World {
    var seconds = 0.0
    var numbers: [String: Double] {
      seconds == 2 ? ["seconds": .nan, "brief": 1, "still": 5] : ["seconds": seconds, "still": 5]
    }

    mutating func step(_ board: WorldContext) { seconds += board.seconds }
  }

  func values(_ key: String, of type: String = "values", in text: String) throws -> [String] {
    try lines(type, in: text).compactMap { $0[key]?.description }
  }

  @Test func controlsAreDescribedAndTheirChangesNoted() throws {
    let text = try record(Oven()) { simulation, _ in
      for target in ["50", "50", "150.5"] {
        try simulation.loop.controls.set(0, to: target.utf8)
        try simulation.settle()
      }
    }
    #expect(
      try values("controls", of: "header", in: text) == [
        #"[{"name":"target","content":"number","unit":"°C"},{"name":"reading","content":"number"}]"#
      ])
    #expect(try values("controls", of: "snapshot", in: text) == [#"{"reading":null,"target":20}"#])
    #expect(
      try values("controls", in: text) == [
        #"{"target":50}"#, #"{"reading":50}"#, #"{"target":150.5}"#, #"{"reading":null}"#,
      ])
    #expect(!text.contains("pin 50") && !text.contains("secret"))
    #expect(replay(text, through: Oven()).contains("3 events replayed, and no frame differs"))
  }

  @Test func anAppWithNeitherHasNoTraceOfThem() throws {
    let text = try record(Oven(hasControls: false), script: "1s end\n")
    for word in ["controls", "world", "values"] { #expect(!text.contains(word)) }
  }

  @Test func aWorldsNumbersAreNotedAsTheyChangeComeAndGo() throws {
    let text = try record(Oven(hasControls: false), world: Room()) { simulation, _ in
      try simulation.run(until: at(3000))
    }
    #expect(try values("world", of: "snapshot", in: text) == [#"{"seconds":0.0,"still":5.0}"#])
    #expect(
      try values("world", in: text) == [
        #"{"seconds":1.0}"#, #"{"brief":1.0,"seconds":"nan"}"#, #"{"brief":null,"seconds":3.0}"#,
      ])
  }

  @Test func aWorldThatGoesOnWithNoEventLeavesNoGapAndHasSnapshots() throws {
    let text = try record(Oven(hasControls: false), world: Room()) { simulation, _ in
      try simulation.run(until: at(40_000_000))
    }
    #expect(text.utf8.count { $0 == 0x0A } > 40_000)
    #expect(text.suffix(200).contains(#"{"seconds":40000.0}"#))
    let types = text.utf8.split(separator: 0x0A).map { String(decoding: $0.dropFirst(9).prefix(3), as: UTF8.self) }
    #expect(!types.contains("gap") && types.count { $0 == "sna" } > 10)
  }

  @Test func theSnapshotAfterAGapHasTheValuesOfItsTime() throws {
    let text = try record(Oven(), world: Room(), missesNothing: false) { simulation, sink in
      let gate = Semaphore()
      sink.stall.withLock { $0 = gate }
      let controls = simulation.loop.controls
      for count in 0..<15_000 {
        try controls.set(0, to: "\(count % 100)".utf8)
        try simulation.settle()
      }
      try simulation.run(until: at(5000))
      sink.stall.withLock { $0 = nil }
      gate.signal()
      while !sink.text.contains(#""type":"gap""#) { try simulation.run(until: simulation.now + ms(100)) }
    }
    let after = try JSON(
      parsing: Array(text.split(separator: "\n").drop { !$0.contains("missedEvents") }.dropFirst().first!.utf8))
    #expect(after["controls"]?.description == #"{"reading":99,"target":99}"#)
    #expect(after["world"]?["seconds"] == JSON(floating: Double(after["t"]!.integer! / 1_000_000_000)))
  }
}
