import SprocketTesting
import Testing

@Suite struct BenchTests {
  struct Chime: Equatable {}

  struct Porch: App {
    struct Frame {
      var presses = 0
      var lampOffAt: Instant?
      var log = Serial.Model()
    }
    enum Event {
      case button(Button.Event)
      case timeout(Deadline.Event)
      case log(Serial.Event)
    }

    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      switch event {
      case .button(.pressed):
        frame.presses += 1
        frame.lampOffAt = context.now + .seconds(30)
        frame.log.send("pressed\n")
        context.emit(Chime())
      case .timeout, .log(.received("off")): frame.lampOffAt = nil
      default: break
      }
    }

    var wiring: some Wiring<Frame, Event> {
      Wire(Button("button"), event: Event.button)
      Wire(Output("lamp"), model: { $0.lampOffAt != nil })
      Wire(Deadline(), model: \.lampOffAt, event: Event.timeout)
      Wire(Serial("log", framing: .lines), model: \.log, event: Event.log)
      Feedback(.activity(Chime.self), name: "chime") { _ in
        try await nap(5000)
        return nil
      }
    }
  }

  let bench: TestBench<Porch.Frame, Porch.Event>

  init() throws { bench = try TestBench(Porch()) }

  @Test func aFailurePointsAtTheTestsLineAndNamesWhatThereIs() {
    let line = Box(0)
    let (messages, expected) = (failures(at: line) { bench.press("buton") }, #line)
    #expect(messages == ["the app has no input called 'buton'; it has 'button'"] && line.value == expected)
  }

  @Test func aWrongFrameIsShownFieldByField() {
    bench.press("button")
    bench.expect { $0.presses = 1 }
    #expect(
      failures { bench.expect { ($0.presses, $0.lampOffAt) = (2, nil) } } == [
        "the frame is not as expected:\n  presses: expected 2, found 1\n  lampOffAt: expected nil, found 30.000000s"
      ])
  }

  @Test func aWrongWaveformIsDrawn() {
    bench.advance(by: .seconds(10))
    bench.press("button", for: .seconds(50))
    #expect(
      failures { bench.expect("lamp", changes: [.off(at: .zero), .on(at: .seconds(10)), .off(at: .seconds(20))]) } == [
        """
        change 3 of 'lamp': expected off at 20s, found off at 40s
          expected __________##########________________________________________
          found    __________##############################____________________
                   0s                                                      1min
        """
      ])
    #expect(failures { bench.expect("lamp", isOn: true) }.map { $0.prefix(14) } == ["'lamp' is off:"])
  }

  @Test func wrongBytesAndActivitiesAreShown() {
    bench.press("button")
    #expect(
      failures {
        bench.expect("log", transmitted: "pressed\r\n")
        bench.expect(activities: [Chime]())
      }.map { $0.split(separator: "\n").first } == ["'log' differs at byte 7:", "the activities differ:"])
  }

  @Test func anExhaustiveTestPassesWhenItAssertsEverything() {
    bench.isExhaustive = true
    bench.press("button")
    bench.expect { ($0.presses, $0.lampOffAt) = (1, at(30_000)) }
    bench.expect("lamp", isOn: true)
    bench.expect("log", transmitted: "pressed\n")
    bench.expect(activities: [Chime()])
    bench.advance(by: .seconds(30))
    bench.expect { $0.lampOffAt = nil }
    bench.expect("lamp", changes: [.off(at: .seconds(30))])
    #expect(failures { bench.finish() }.isEmpty)
  }

  @Test func anExhaustiveTestFailsOnEachChangeNotAssertedAndEachEffectLeftRunning() {
    bench.isExhaustive = true
    bench.press("button")
    #expect(
      failures { bench.advance(by: ms(1)) } == [
        #"""
        these changes were not asserted:
          presses: 0 became 1
          lampOffAt: nil became 30.000000s
          'lamp' went on at 0s
          'log' was sent "pressed\n"
          activity Chime()
        """#
      ])
    #expect(failures { bench.finish() }.map { $0.hasPrefix("feedback 'chime' (BenchTests.swift:") } == [true])
  }

  @Test func anExhaustiveBenchChecksItselfWhenItGoes() {
    let messages = failures {
      let bench = try TestBench(Porch(), stubbing: [.allEffects])
      bench.isExhaustive = true
      bench.press("button")
    }
    #expect(messages.map { $0.hasPrefix("these changes were not asserted") } == [true])
  }

  @Test func aScriptedPeerRepliesAfterItsDelay() {
    bench.reply(on: "log", to: "pressed\n", with: "off\n", after: .seconds(2))
    bench.play("1s press button\n10s press button\n20s end")
    bench.expect(
      "lamp",
      changes: [0, 1, 3, 10, 12].enumerated().map { $0 % 2 == 0 ? .off(at: .seconds($1)) : .on(at: .seconds($1)) })
  }

  @Test func aStubbedDriverDoesNotRunButIsShownItsModelsAndCanEmit() throws {
    let deadline = StubTarget.driver(Deadline.self)
    let bench = try TestBench(Porch(), stubbing: [deadline])
    bench.press("button", for: .seconds(3600))
    #expect(bench.isOn("lamp"))
    bench.emit(Deadline.Event(), from: deadline)
    #expect(!bench.isOn("lamp") && bench.inputs(to: deadline) == [nil, at(30_000), nil])
    #expect(failures { bench.emit(7, from: deadline) } == ["'Deadline' emits Event, not Int"])
  }

  @Test func aSlipInAStubsNameIsRefusedSoThatTheRealThingCannotRun() {
    #expect(
      fault { try TestBench(Porch(), stubbing: ["chmie"]) }?.description.hasPrefix("there is no 'chmie' to stub")
        == true)
  }

  @Test func aWeekOfAOneSecondTickerTakesNoRealWaiting() throws {
    let bench = try TestBench<Int, Ticker.Event>(seed: 0) { count, tick, _ in
      count += 1 - 1000 * tick.missed
    } wiring: {
      Wire(Ticker(every: .seconds(1)), event: { $0 })
    }
    bench.advance(by: .seconds(7 * 86_400))
    #expect(bench.frame == 604_800)
  }
}
