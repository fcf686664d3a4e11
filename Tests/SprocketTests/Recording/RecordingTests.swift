import SprocketJSON
import SprocketLinux
import SprocketRecording
import SprocketTesting
import Testing

struct RecordedMeter: App {
  struct Frame: Codable, Equatable {
    var presses = 0
    var lastPress: Instant?
    var ratio = Double.infinity
    var lines: [[UInt8]] = []
    var before: Int?
    var port = Serial.Model()
  }

  enum Event: Codable {
    case button(Button.Event)
    case port(Serial.Event)
  }

  struct Settings: Decodable {
    var step = 1
    var limits: [String: Double] = [:]
  }

  var settings = Settings()
  var seed = Frame()
  var wrongAt: Int?
  var hides: Disclosure = .full

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .button(.pressed):
      frame.presses += frame.presses == wrongAt ? 100 : settings.step
      (frame.lastPress, frame.ratio) = (context.occurred, settings.limits["top"] ?? 1 / 3)
      frame.before = context.history(of: Frame.self).dropFirst(2).first?.presses
      frame.port.send("pressed\n")
    case .port(.received("clear")): (frame.lines, frame.lastPress) = ([], nil)
    case .port(.received(let line)) where hides == .full: frame.lines.append(line)
    case .port(.received("1234")): frame.presses = 50
    default: break
    }
  }

  var wiring: some Wiring<Frame, Event> {
    History(depth: 3)
    Wire(Button("button"), event: Event.button)
    Wire(Output("lamp"), model: { !$0.presses.isMultiple(of: 2) })
    switch hides {
    case .full: Wire(Serial("port", framing: .lines), model: \.port, event: Event.port)
    case .redacted: Wire(Serial("port", framing: .lines), model: \.port, event: Event.port).redacted()
    case .nothing: Wire(Serial("port", framing: .lines), model: \.port, event: Event.port).unrecorded()
    }
  }
}

let meterScript = """
  1s press button
  2s send port "\\x00\\xff\\"\\n"
  3s press button
  4s send port "clear\\n"
  5s press button
  6s press button
  """

@Suite struct RecordingTests {
  @Test func aRecordingHoldsEventsChangesPinsAndBytes() throws {
    let text = try record(RecordedMeter(), script: meterScript)
    let press = try #require(lines("event", in: text).first { $0["wire"]?.string == "button" })
    #expect(
      press.description == """
        {"type":"event","t":1000000000,"n":2,"occurred":1000000000,"wire":"button","event":{"button":{"name":"pressed"}},\
        "changes":[[["presses"],1],[["lastPress"],{"nanoseconds":1000000000}],[["ratio"],0.3333333333333333]]}
        """)
    let lamp = try lines("pin", in: text).filter { $0["pin"]?.string == "lamp" }
    #expect(lamp.map { $0["on"]?.bool } == [true, false, true, false])
    #expect(try lines("port", in: text).compactMap { $0["received"]?.bytes }.first == [0, 255, 34, 10])
    #expect(try lines("port", in: text).compactMap { $0["sent"]?.string } == Array(repeating: "pressed\n", count: 4))
    #expect(replay(text, through: RecordedMeter()).hasPrefix("11 events replayed, and no frame differs"))
  }

  @Test func aChangedReducerIsCaughtAtTheFirstEventThatDiffers() throws {
    let text = try record(RecordedMeter(), script: meterScript)
    let line = try #require(text.split(separator: "\n").firstIndex { $0.contains(#""n":8,"#) }) + 1
    let report = replay(text, through: RecordedMeter(wrongAt: 2))
    #expect(
      report == """
        r:\(line): the frame differs after event 8, at 5.000000s, from 'button': {"button":{"name":"pressed"}}
          presses: recorded 3, now 102
        """)
  }

  @Test func aReplayUsesTheSettingsThatWereRecorded() throws {
    let board = """
      format = 1
      pins = { button = { pin = "virtual" }, lamp = { pin = "virtual" } }
      ports.port.device = "/dev/x"
      app = { step = 3, limits = { top = -1e30, "a \\" b" = 2.5 } }
      """
    let frame = TestBench.replay(RecordedMeter(), .text(try record(RecordedMeter(), board: board, script: meterScript)))
    #expect(frame?.presses == 12)
    #expect(frame?.ratio == -1e30)
  }

  @Test func aFileCutAtAnyByteReplaysUpToTheCutAndSaysSo() throws {
    let text = try record(RecordedMeter(), script: meterScript)
    let openingLength = text.split(separator: "\n").prefix(2).reduce(0) { $0 + $1.utf8.count + 1 }
    for length in stride(from: openingLength, to: text.utf8.count, by: 29) {
      let cut = String(decoding: text.utf8.prefix(length), as: UTF8.self)
      let report = replay(cut, through: RecordedMeter())
      #expect(report.contains("no frame differs") || report.contains("nothing was checked"), "\(report)")
      #expect(report.contains("no 'end' line") || cut.hasSuffix(#""status":0}"#))
      let isWhole = (try? JSON(parsing: Array(cut.split(separator: "\n").last!.utf8))) != nil
      #expect(report.contains("cut off in line") == !isWhole)
    }
  }

  @Test func aReplaySaysWhichLinesAreMissing() throws {
    let all = try record(RecordedMeter(), script: meterScript).split(separator: "\n")
    func report(without text: String) -> String {
      replay(all.filter { !$0.contains(text) }.joined(separator: "\n"), through: RecordedMeter())
    }
    #expect(
      report(without: "no such line")
        == "11 events replayed, and no frame differs\nin the recording, the app stopped with status 0")
    #expect(report(without: #""type":"end""#).contains("the recording has no 'end' line"))
    #expect(report(without: #""type":"event""#).hasPrefix("nothing was checked: the recording has no event\n"))
    // The first is a release, which changes nothing, and the second a press.
    #expect(report(without: #""n":3,"#).contains("the file has no line for event 3"))
    #expect(report(without: #""n":5,"#).contains("the file has no line for event 5"))
  }

  @Test func aCrashWithNoEventIsNotSaidToHaveHadItsFramesChecked() throws {
    let start = try record(RecordedMeter(), script: "").split(separator: "\n").prefix(2).joined(separator: "\n")
    let report = replay(start + "\n" + #"{"type":"end","t":1,"signal":4}"#, through: RecordedMeter())
    #expect(report.hasPrefix("the recording has no event, so only the first render was repeated\n"))
  }

  @Test func aSnapshotDoesNotHideThatTheEventsBeforeItAreMissing() throws {
    let all = try record(RecordedMeter(), script: (1...400).map { "\($0)s press button\n" }.joined()).split(
      separator: "\n")
    let last = try #require(all.lastIndex { $0.contains("snapshot") })
    let report = replay((all[..<2] + all[last...]).joined(separator: "\n"), through: RecordedMeter())
    #expect(report.contains("the file has no line for events 1 to "))
  }

  @Test func lineEndingsAndLinesOfALaterReleaseAreReadPastButDamageIsNot() throws {
    var all = try record(RecordedMeter(), script: meterScript).split(separator: "\n")
    all.insert(#"{"type":"later"}"#, at: 4)
    #expect(replay("\u{FEFF}" + all.joined(separator: "\r\n\r\n"), through: RecordedMeter()).hasPrefix("11 events"))
    all[6] = all[6].dropLast(9)
    #expect(replay(all.joined(separator: "\n"), through: RecordedMeter()).hasPrefix("r:7: this line is damaged"))
    #expect(replay(#"{"type":"header","format":2}"#, through: RecordedMeter()).contains("it has format 2"))
  }

  @Test(arguments: ["/no/such/file.jsonl", "Package.swift", "/dev/null"]) func anUnreadableFileFailsATest(path: String)
  {
    withKnownIssue {
      TestBench.replay(RecordedMeter(), .file(path))
    } matching: {
      $0.comments.description.contains(path)
    }
  }

  @Test func aRecordingWithNothingToCheckFailsATest() throws {
    let start = try record(RecordedMeter(), script: meterScript).split(separator: "\n").prefix(2).joined(
      separator: "\n")
    withKnownIssue { TestBench.replay(RecordedMeter(), .text(start)) }
  }

  @Test(arguments: [Disclosure.redacted, .nothing]) func aHiddenWireLeavesNoTraceButStillReplays(hides: Disclosure)
    throws
  {
    let secrets = "1s send port \"1234\\n\"\n2s press button\n3s send port \"9876\\n\"\n4s press button"
    let text = try record(RecordedMeter(hides: hides), script: secrets)
    #expect(!text.contains("1234") && !text.contains("9876") && !text.contains("pressed\\n"))
    #expect(try lines("port", in: text).isEmpty == (hides == .nothing))
    #expect(try lines("event", in: text).count { $0["wire"]?.string == "port" } == (hides == .nothing ? 1 : 3))
    #expect(TestBench.replay(RecordedMeter(hides: hides), .text(text))?.presses == 52)
  }

  @Test func aCrashAtAHiddenEventIsNotPassedOffAsMended() throws {
    let all = try record(RecordedMeter(), script: meterScript).split(separator: "\n").dropLast()
    let last = try #require(lines("event", in: all.joined(separator: "\n")).last?["n"]?.integer)
    let hidden = #"{"type":"event","t":7000000000,"n":\#(last + 1),"occurred":7000000000,"wire":"port"}"#
    let text = "\(all.joined(separator: "\n"))\n\(hidden)\n" + #"{"type":"end","t":7000000000,"signal":4}"# + "\n"
    let report = replay(text, through: RecordedMeter())
    #expect(report.contains("lacks the last event") && !report.contains("mended"))
    withKnownIssue { TestBench.replay(RecordedMeter(), .text(text)) }
  }

  @Test func aHiddenWireExcusesNoOtherDifference() throws {
    let busy = (1...6).map { "\($0)s send port \"x\\n\"\n+1ms press button\n" }.joined()
    let text = try record(RecordedMeter(hides: .nothing), script: busy)
    #expect(!replay(text, through: RecordedMeter(hides: .nothing)).contains("could not be checked"))
    #expect(replay(text, through: RecordedMeter(wrongAt: 4, hides: .nothing)).contains("presses: recorded 5, now 104"))
  }

  @Test func aStartInMidRunExcusesOnlyWhatAShortHistoryExplains() throws {
    let presses = (1...400).map { "\($0)s press button\n" }.joined()
    let all = try record(RecordedMeter(), script: presses).split(separator: "\n")
    let middle = try #require(all.lastIndex { $0.contains("snapshot") })
    let text = ([all[0]] + all[middle...]).joined(separator: "\n")
    #expect(middle > 2 && replay(text, through: RecordedMeter()).contains("no frame differs"))
    #expect(replay(text, through: RecordedMeter(wrongAt: 399)).contains("the frame differs"))
  }

  @Test func stepsWithNoFrameAreNotPassedOffAsChecked() throws {
    let all = try record(RecordedMeter(), script: meterScript).split(separator: "\n")
    let bare = #"{"type":"event","t":1,"n":1,"occurred":1,"wire":"button","event":{"button":{"name":"pressed"}}}"#
    #expect(
      replay("\(all[0])\n\(all[1])\n\(bare)\n", through: RecordedMeter()).contains("1 steps could not be checked"))
    #expect(replay("\(all[0])\n", through: RecordedMeter()).contains("ends before its first snapshot"))
  }

  @Test func aWriterThatFallsBehindSaysWhatItMissedAndResumesFromASnapshot() throws {
    let text = try record(RecordedMeter(), missesNothing: false) { simulation, sink in
      try simulation.settle()
      let stall = Semaphore()
      sink.stall.withLock { $0 = stall }
      for _ in 0..<40_000 { try simulation.loop.inject(RecordedMeter.Event.button(.pressed)) }
      sink.stall.withLock { $0 = nil }
      stall.signal()
      while !sink.text.contains(#""type":"gap""#) { try simulation.run(until: simulation.now + ms(100)) }
      for _ in 0..<5 { try simulation.loop.inject(RecordedMeter.Event.button(.pressed)) }
    }
    let missed = try lines("gap", in: text).reduce(0) { $0 + ($1["missedEvents"]?.integer ?? 0) }
    #expect(missed > 0)
    let recorded = try lines("event", in: text)
    #expect(missed + recorded.count == recorded.last?["n"]?.integer)
    #expect(replay(text, through: RecordedMeter()).contains("\(missed) events are missing"))
    #expect(TestBench.replay(RecordedMeter(), .text(text))?.presses == 40_005)
  }

  @Test func anAppThatIsNotCodableIsToldWhatToAdd() {
    struct Plain: App {
      let seed = 0
      func reduce(_ frame: inout Int, _ event: Edge, _ context: Context) {}
      var wiring: some Wiring<Int, Edge> { WireGroup {} }
    }
    let advice = "a recording needs a frame and an event that are Codable; add ': Codable' to the declaration of Edge"
    #expect(throws: Fault(.other, advice)) { try record(Plain(), script: "") }
  }

  @Test func changesTurnAnyValueIntoAnyOther() throws {
    func value(_ random: inout Seeded, depth: Int) -> JSON {
      switch random.int(0...(depth == 0 ? 1 : 5)) {
      case 0: .null
      case 1: JSON(random.int(0...2))
      case 2: .array((0..<random.int(0...3)).map { _ in value(&random, depth: depth - 1) })
      default:
        .object(["a", "b", "c"].dropFirst(random.int(0...3)).map { .init($0, value(&random, depth: depth - 1)) })
      }
    }
    for seed in 0..<1000 {
      var random = Seeded(seed)
      var (old, new) = (value(&random, depth: 3), value(&random, depth: 3))
      try old.apply(old.changes(to: new).map { try #require(JSON.Change($0.json)) })
      #expect(old.changes(to: new) == [] && old.leaves.count == new.leaves.count, "seed \(seed)")
      new = .bool(true)
      #expect(old.changes(to: new).count == 1)
    }
  }

  @Test func aReplayWorksOutModelsAndTriggersButRunsNoDriverOrEffect() throws {
    struct Watched: App {
      let seen = Box<[String]>([])
      let seed = 0

      func reduce(_ frame: inout Int, _ event: Button.Event, _ context: Context) { frame += 1 }

      func note(_ what: String, _ frame: Int) -> Int {
        seen.value.append("\(what) \(frame)")
        return frame
      }

      var wiring: some Wiring<Int, Button.Event> {
        Wire(Button("button"), event: { $0 })
        Wire(Observer { _ = note("driver", $0) }, model: { note("model", $0) })
        Feedback(.change { note("trigger", $0) }) { (frame: Int) -> Button.Event? in
          _ = note("effect", frame)
          return nil
        }
      }
    }
    let app = Watched()
    #expect(replay(try record(Watched(), script: "1s press button"), through: app).contains("no frame differs"))
    #expect(app.seen.value == ["model 1", "trigger 1", "model 2", "trigger 2"])
  }
}
