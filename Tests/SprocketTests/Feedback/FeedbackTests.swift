import SprocketTesting
import Testing

/// Sleeps in virtual time.
func nap(_ milliseconds: Int) async throws { try await Task.sleep(for: ms(milliseconds), clock: .loop) }

struct Oops: Error {}

@Suite struct FeedbackTests {
  let trail = Box<[String]>([])

  /// An effect that takes 10 ms, and notes its start and its cancellation.
  private func slow<Frame, Input>() -> @Sendable (Input) async throws -> Step<Frame, String>? {
    { [trail] input in
      trail.value.append("start \(input)")
      do { try await nap(10) } catch { trail.value.append("cancel \(input)") }
      return .heard("done \(input)")
    }
  }

  @Test func everyFrameFiresForTheSeedAndEachEvent() throws {
    let bench = try rig(0, hearing: String.self) {
      Feedback(.everyFrame) { [trail] frame in
        trail.value.append("\(frame)")
        return nil
      }
    }
    bench.change { $0 = 1 }
    bench.change { _ in }
    #expect(trail.value == ["0", "1", "1"])
  }

  @Test func aChangeRestartsNilCancelsAndAnUnrelatedEventDoesNeither() throws {
    let bench = try rig((query: String?("a"), other: 0), hearing: String.self) {
      Feedback(.change(of: \.query), run: slow())
    }
    bench.advance(by: ms(9))
    bench.change { $0.other += 1 }
    bench.advance(by: ms(1))
    for query in ["b", "c", nil] { bench.change { $0.query = query } }
    bench.advance(by: ms(100))
    #expect(bench.takeHeard() == ["done a"])
    #expect(trail.value == ["start a", "start b", "cancel b", "start c", "cancel c"])
    #expect(bench.simulation.loop.nextDeadline == nil)
  }

  @Test func aConditionFiresOnTheSeedAndOnBecomingTrueAndCancelsOnlyOnTheWayBack() throws {
    let bench = try rig(1, hearing: String.self) { Feedback(.condition { $0 > 0 }, run: slow()) }
    for value in [2, 0, 0, 3, 4] { bench.change { $0 = value } }
    bench.advance(by: ms(100))
    #expect(trail.value == ["start 1", "cancel 1", "start 3"] && bench.takeHeard() == ["done 3"])
  }

  @Test func aFirstValueFiresOnceUntilNil() throws {
    let bench = try rig(Int?(1), hearing: String.self) { Feedback(.firstValue { $0 }, run: slow()) }
    for value in [2, nil, 3, 4] { bench.change { $0 = value } }
    #expect(trail.value == ["start 1", "cancel 1", "start 3"])
  }

  @Test func anEventComesWithTheFrameAfterItAndItsOutboxEmpty() throws {
    struct Frame {
      var total = 0
      var port = Serial.Model()
    }
    _ = try TestBench<Frame, Int>(seed: Frame()) { frame, step, _ in
      frame.total += step
      frame.port.send("x")
    } wiring: {
      Wire(Burst([1, 2, 4]), event: { $0 })
      Feedback(.event { $1 == 2 ? $0 : nil }) { [trail] frame in
        trail.value.append("\(frame.total) \(frame.port.hasCommands)")
        return nil
      }
      Wire(Serial("port"), model: \.port)
    }
    #expect(trail.value == ["3 false"])
  }

  @Test func newKeysStartSurvivorsRunOnAndRemovedKeysAreCancelled() throws {
    let bench = try rig(["a", "b"], hearing: String.self) { Feedback(.each { $0 }, run: slow()) }
    bench.advance(by: ms(5))
    bench.change { $0 = ["c", "b"] }
    bench.advance(by: ms(100))
    bench.change { $0 = ["b", "c", "c"] }
    #expect(trail.value == ["start a", "start b", "cancel a", "start c"])
    #expect(bench.takeHeard() == ["done b", "done c"])
  }

  @Test func anOutsideSourceIsAnySequenceAndItsErrorIsAnEvent() throws {
    let (stream, source) = AsyncThrowingStream.makeStream(of: Int.self)
    let bench = try TestBench<Void, String>(seed: ()) {
      Feedback(.start, event: { "\($0)" }, catch: { "\($0)" }, stream: { stream.map { $0 * 2 } })
    }
    for number in 1...2 { source.yield(number) }
    source.finish(throwing: Oops())
    bench.advance(by: .zero)
    #expect(bench.takeEvents() == ["2", "4", "Oops()"])
  }

  @Test func anErrorThatNothingCatchesIsLogged() throws {
    @Sendable func failing(_: Void) throws -> Int { throw Oops() }
    let bench = try TestBench<Void, Int>(seed: ()) { Feedback(.start, name: "sync", run: failing) }
    #expect(bench.log == ["error: effect 'sync' failed: Oops()"] && bench.exitStatus == nil)
  }

  @Test func concurrentEffectsRunOnUpToTheirBoundAndTheRestAreReported() throws {
    let bench = try rig(1, hearing: String.self) {
      Feedback(.change { $0 }, strategy: .concurrent(limit: 2), catch: { .heard("\(type(of: $0))") }, run: slow())
    }
    for value in [2, 3] { bench.change { $0 = value } }
    bench.advance(by: ms(10))
    bench.change { $0 = 4 }
    bench.advance(by: ms(10))
    #expect(bench.takeHeard() == ["TooManyEffects", "done 1", "done 2", "done 4"])
  }

  @Test(arguments: [(nil, 1000), (3, 3)]) func cancellingWithdrawsWhatWasSentAndFinishingDoesNot(
    stopAt: Int?, count: Int
  ) throws {
    let bench = try TestBench<Bool, Int>(seed: true) { isOn, number, _ in
      if number == stopAt { isOn = false }
    } wiring: {
      Feedback(.condition { $0 }) { _, send in
        for number in 1...1000 { await send(number) }
      }
    }
    #expect(bench.takeEvents() == Array(1...count))
  }

  @Test func removingOneKeyWithdrawsOnlyItsOwnQueuedEvents() throws {
    let bench = try TestBench<[String], String>(seed: ["a", "b", "c"]) { keys, key, _ in
      if key == "a" { keys = ["a", "c"] }
    } wiring: {
      Feedback(.each { $0 }) { key in key }
    }
    #expect(bench.takeEvents() == ["a", "c"])
  }

  @Test func anEffectsClockIsTheLoopsAlsoInChildTasks() throws {
    let bench = try TestBench<Void, Instant>(seed: ()) {
      Feedback(.start) { _ in
        async let first: Void = nap(30_000)
        async let second: Void = nap(20_000)
        _ = try await (first, second)
        return LoopClock().now
      }
    }
    bench.advance(by: .seconds(3600))
    #expect(bench.takeEvents() == [at(30_000)])
  }

  @Test func aStopCancelsEveryEffect() throws {
    let bench = try rig(0, hearing: String.self) { Feedback(.start, run: slow()) }
    bench.stop()
    #expect(trail.value == ["start 0", "cancel 0"])
  }

  @Test func workOnTheMainActorRuns() async throws {
    let bench = try TestBench<Int, Int>(seed: 0) { frame, number, _ in
      frame = number
    } wiring: {
      Feedback(.start) { _ in await MainActor.run { 7 } }
    }
    await bench.wait { $0 == 7 }
    #expect(bench.takeEvents() == [7])
  }
}

@Suite struct PagedDownloadTests {
  struct Download: App {
    struct Frame {
      var items: [String] = []
      var request: Request? = Request(page: 1)
      var hasGivenUp = false
    }
    struct Request: Equatable {
      var page: Int
      var attempt = 0
    }
    enum Event {
      case loaded([String], isLast: Bool)
      case failed, retry
    }

    var server: @Sendable (Int) async throws -> Event = { _ in throw Oops() }
    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      switch event {
      case .loaded(let items, let isLast):
        frame.items += items
        frame.request = isLast ? nil : frame.request.map { Request(page: $0.page + 1) }
      case .failed where frame.request?.attempt == 2: frame.hasGivenUp = true
      case .failed: frame.request?.attempt += 1
      case .retry: (frame.hasGivenUp, frame.request) = (false, frame.request.map { Request(page: $0.page) })
      }
    }

    var wiring: some Wiring<Frame, Event> {
      Feedback(
        .change(of: \.request), name: "fetch", catch: { _ in .failed },
        run: { request in
          try await Task.sleep(for: .seconds(request.attempt), clock: .loop)
          return try await server(request.page)
        })
    }
  }

  @Test func aFailedPageIsRetriedWithBackOffAndThenOnRequest() throws {
    let (calls, isDown) = (Box<[String]>([]), Box(true))
    let app = Download { page in
      calls.value.append("page \(page) at \((LoopClock().now - .zero).written)")
      try await nap(100)
      if page == 2, isDown.value { throw Oops() }
      return .loaded(["item \(page)"], isLast: page == 3)
    }
    let bench = try TestBench(app)
    bench.advance(by: .seconds(60))
    #expect(calls.value == ["page 1 at 0s", "page 2 at 100ms", "page 2 at 1200ms", "page 2 at 3300ms"])
    bench.expect { ($0.items, $0.hasGivenUp) = (["item 1"], true) }

    isDown.value = false
    bench.send(.retry)
    bench.advance(by: .seconds(1))
    bench.expect { ($0.items, $0.request) = (["item 1", "item 2", "item 3"], nil) }
  }

  @Test func withTheEffectStubbedTheTestPlaysTheServer() throws {
    let bench = try TestBench(Download { _ in fatalError("the real effect ran") }, stubbing: ["fetch"])
    bench.emit(Download.Event.failed, from: "fetch")
    bench.emit(Download.Event.loaded(["a"], isLast: false), from: "fetch")
    #expect(bench.inputs(to: "fetch") == [Download.Request(page: 1), .init(page: 1, attempt: 1), .init(page: 2)])
  }
}
