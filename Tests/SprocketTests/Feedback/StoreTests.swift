import Glibc
import Sprocket
import SprocketLinux
import Testing

/// Stores run on real threads and the real poller. Nothing here waits for a time, only for a result.
@Suite(.timeLimit(.minutes(10))) struct StoreTests {
  struct Frame: Equatable {
    var count = 0
    var name = ""
  }
  enum Event {
    case add(Int)
    case rename(String)
  }

  private func store(trace: (@Sendable (Trace) -> Void)? = nil) -> Store<Frame, Event> {
    Store(seed: Frame(), trace: trace) { frame, event, context in
      switch event {
      case .add(let step): frame.count += step
      case .rename(let name):
        frame.name = name
        context.emit("hello \(name)")
      }
    }
  }

  private func all<Element>(_ stream: AsyncStream<Element>) async -> [Element] {
    await stream.reduce(into: []) { $0.append($1) }
  }

  @Test func streamsStartWithTheCurrentFrameAndEndWithTheLoop() async throws {
    let store = store()
    let (frames, names, greetings) = (store.frames, store.changes(of: \.name), store.activities(of: String.self))
    for event in [Event.add(1), .rename("a"), .add(2), .rename("a")] { #expect(store.send(event) == .sent) }
    try await store.stop()
    #expect(await all(frames).map(\.count) == [0, 1, 1, 3, 3])
    #expect(await all(names) == ["", "a"])
    #expect(await all(greetings) == ["hello a", "hello a"])
    #expect(store.frame == Frame(count: 3, name: "a") && store.send(.add(1)) == .stopped)
    #expect(await all(store.frames) == [store.frame])
  }

  @Test func observersAttachAndDetachWhileItRuns() async throws {
    let store = store()
    let seen = Locked<[Int]>([])
    func reach(_ count: Int) async {
      await store.sendWhenReady(.add(1))
      _ = await store.frames.first { $0.count == count }
    }
    await reach(1)
    let subscription = store.observe { frame in seen.withLock { $0.append(frame.count) } }
    await reach(2)
    subscription.cancel()
    await reach(3)
    #expect(seen.withLock { $0 } == [1, 2])
  }

  @Test func aScopedHandleKnowsOnlyItsPart() async throws {
    let store = store()
    let counter = store.scope(frame: \.count, event: Event.add)
    let counts = counter.changes { $0 }
    await counter.sendWhenReady(5)
    await store.sendWhenReady(.rename("x"))
    try await counter.stop()
    #expect(await all(counts) == [0, 5] && counter.frame == 5 && store.frame.name == "x")
  }

  @Test func theHookSeesActionsReductionsChangesAndActivities() async throws {
    let traces = Locked<[Trace]>([])
    let store = store { trace in traces.withLock { $0.append(trace) } }
    let line = #line
    let action = store.perform("greet") { store in
      await store.sendWhenReady(.rename("n\(store.frame.count)"))
      return await store.changes(of: \.name).first { !$0.isEmpty }
    }
    #expect(try await action.value == "n0")
    let seen = traces.withLock { $0 }
    #expect(
      seen.map { "\($0.kind) \($0.name)" } == [
        #"reduction rename("n0")"#, #"change name: "" -> "n0""#, "activity hello n0", "action greet",
      ])
    #expect([0, 1, 3].map { seen[$0].line - line } == [2, 2, 1] && seen[2].line < line)
    #expect(seen.allSatisfy { $0.file == #filePath && $0.duration > .zero })
  }

  @Test func aStopCancelsActions() async throws {
    let store = store()
    let action = store.perform("forever") { _ in try await Task.sleep(for: .seconds(100_000)) }
    try await store.stop()
    await #expect(throws: CancellationError.self) { try await action.value }
  }

  @Test func theLoopStopsWhenItsLastHandleGoes() async {
    let (ends, end) = AsyncStream.makeStream(of: Lifecycle.Event.self)
    _ = Store<Void, Lifecycle.Event>(seed: ()) { _, event, _ in
      end.yield(event)
    } wiring: {
      Wire(Lifecycle(), event: { $0 })
    }
    #expect(await ends.contains(.stopping))
  }

  @Test func wiringThatNeedsHardwareIsAFault() async {
    let store = Store<Bool, Never>(seed: true, logLevel: .error) { _, _, _ in
    } wiring: {
      Wire(Output("pump"), model: { $0 })
    }
    await #expect(
      throws: Fault(.configuration, "a store has no hardware, but its wiring needs 'pump'; run it as an app")
    ) {
      try await store.finished()
    }
  }

  @Test func effectsRunOffTheLoopAndCanUseTheMainActorAndAChannelJoinsTwoStores() async throws {
    let channel = Channel<String>()
    let listener = Store<String, String>(seed: "") { frame, message, _ in
      frame = message
    } wiring: {
      Wire(channel.receiver, event: { $0 })
    }
    let talker = Store<Void, String>(seed: ()) { _, message, context in
      context.emit(message)
    } wiring: {
      Feedback(.start) { _ in
        try await Task.sleep(for: .zero, clock: .loop)
        return await MainActor.run { "from the main actor" }
      }
      Wire(channel.sender, activities: String.self)
    }
    #expect(await listener.frames.contains("from the main actor"))
    try await talker.stop()
  }

  @Test func eightThreadsSendAMillionEventsAndEachSendersOrderHolds() async throws {
    struct Tally {
      var next = SIMD8<Int>.zero
      var outOfOrder = 0
    }
    let each = 125_000
    let store = Store(seed: Tally()) { (tally: inout Tally, event: (sender: Int, number: Int), _) in
      if tally.next[event.sender] != event.number { tally.outOfOrder += 1 }
      tally.next[event.sender] += 1
    }
    let (finishes, finish) = AsyncStream.makeStream(of: Void.self)
    for sender in 0..<8 {
      try startThread {
        for number in 0..<each {
          while store.send((sender, number)) == .full { sched_yield() }
        }
        finish.yield()
      }
    }
    for await _ in finishes.prefix(8) {}
    try await store.stop()
    #expect(store.frame.next == SIMD8(repeating: each) && store.frame.outOfOrder == 0)
  }

  @Test func tasksThatWaitForRoomLoseNothingAndKeepTheirOrder() async throws {
    let store = Store(seed: [[Int]](repeating: [], count: 8), capacity: 2) { (frame: inout [[Int]], event: [Int], _) in
      frame[event[0]].append(event[1])
    }
    await withDiscardingTaskGroup { group in
      for sender in 0..<8 {
        group.addTask { for number in 0..<500 { await store.sendWhenReady([sender, number]) } }
      }
    }
    try await store.stop()
    #expect(store.frame == Array(repeating: Array(0..<500), count: 8))
  }
}
