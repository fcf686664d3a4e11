import SprocketTesting
import Testing

@Suite struct TimerTests {
  @Test func aLateTickerCountsWhatItMissedAndStaysOnItsGrid() throws {
    let bench = try rig([String](), hearing: Ticker.Event.self) {
      $0.append("\($2.now) missed \($1.missed)")
    } wiring: {
      Wire(Ticker(every: ms(100)), event: Step.heard)
    }
    bench.advance(by: ms(100))
    bench.stall { bench.advance(by: ms(370)) }
    bench.advance(by: ms(30))
    #expect(bench.frame == ["0.100000s missed 0", "0.470000s missed 2", "0.500000s missed 0"])
  }

  @Test(arguments: [nil, Duration.zero, ms(-5), .seconds(Int64.max)])
  func aTickerRestartsOnANewPeriodAndIsQuietOnOneThatNeverComes(period: Duration?) throws {
    let bench = try rig(Duration?(ms(100)), hearing: Ticker.Event.self) {
      Wire(Ticker(), model: { $0 }, event: Step.heard)
    }
    bench.advance(by: ms(90))
    bench.change { $0 = ms(50) }
    bench.advance(by: ms(99))
    #expect(bench.takeHeard().count == 1)
    bench.change { $0 = period }
    bench.advance(by: .seconds(1000))
    #expect(bench.takeHeard().isEmpty)
  }

  @Test func aDeadlineFiresOnceAndANewInstantRestartsIt() throws {
    let bench = try rig(Instant?(at(30)), hearing: Deadline.Event.self) {
      Wire(Deadline(), model: { $0 }, event: Step.heard)
    }
    bench.advance(by: ms(29))
    bench.change { $0 = at(60) }
    bench.advance(by: ms(30))
    #expect(bench.takeHeard().isEmpty)
    bench.advance(by: ms(500))
    bench.change { _ in }
    #expect(bench.takeHeard().count == 1)
    bench.change { $0 = at(1) }
    #expect(bench.takeHeard().count == 1)
  }

  @Test func removingAKeyWithdrawsItsQueuedEventAndNoOther() throws {
    let bench = try rig(["a": at(5), "b": at(5), "c": at(5)] as Schedule, hearing: String.self) { frame, key, _ in
      // The new key takes over the id of the one that goes.
      if key == "a" { (frame["b"], frame["z"]) = (nil, at(9)) }
    } wiring: {
      Wire(Deadlines<String>(), model: \.self, event: Step.heard)
    }
    bench.advance(by: ms(10))
    #expect(bench.takeHeard() == ["a", "c", "z"])
  }

  @Test(arguments: 0..<20) func keyedDeadlinesFireAsASortedListWould(seed: Int) throws {
    var random = Seeded(seed)
    let bench = try rig(Schedule<Int>(), hearing: Int.self) { frame, key, context in
      #expect(frame[key] == context.occurred)
      frame[key] = nil
    } wiring: {
      Wire(Deadlines<Int>(), model: \.self, event: Step.heard)
    }
    var model: [(key: Int, time: Instant)] = []
    for _ in 0..<200 {
      let (key, time) = (random.int(0...30), random.int(0...3) == 0 ? nil : bench.now + ms(random.int(1...20)))
      // Sometimes as a new schedule, which carries no note of what changed, as after a reset or a rewind.
      let isReplaced = random.int(0...3) == 0
      bench.change { schedule in
        schedule[key] = at(1)
        schedule[key] = time
        if isReplaced { schedule = Schedule(schedule.times) }
      }
      if model.first(where: { $0.key == key })?.time != time {
        model.removeAll { $0.key == key }
        if let time { model.insert((key, time), at: model.firstIndex { $0.time > time } ?? model.count) }
      }
      bench.advance(by: ms(random.int(0...2)))
      #expect(bench.takeHeard() == model.filter { $0.time <= bench.now }.map(\.key))
      model.removeAll { $0.time <= bench.now }
    }
  }

  @Test(arguments: [1970, 2090]) func aStepOfTheWallClockMovesNoTickDebounceOrTimeout(year: Int) throws {
    let bench = try rig([String](), hearing: String.self, board: pins(["pin": "debounce = '70ms'"])) {
      $0.append("\($1) \($2.now)")
    } wiring: {
      Wire(Ticker(every: ms(100)), event: { _ in .heard("tick") })
      Wire(Deadline(), model: { _ in at(150) }, event: { _ in .heard("timeout") })
      Wire(Button("pin"), event: { .heard("\($0)") })
    }
    bench.board.set(try bench.board.input("pin"), to: true)
    bench.advance(by: ms(50))
    bench.setWallClock(to: LocalTime(year: year, month: 1, day: 1))
    bench.advance(by: ms(100))
    #expect(bench.frame == ["pressed 0.070000s", "tick 0.100000s", "timeout 0.150000s"])
  }
}
