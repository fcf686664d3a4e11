import SprocketSimulation
import SprocketTesting
import Testing

@Suite struct SendingTests {
  @Test func theSameBytesTwiceAreSentTwiceAndAKeptOrResetFrameSendsNothing() throws {
    let bench = try portRig()
    for _ in 0..<2 { bench.change { $0.send("a") } }
    let kept = bench.frame
    #expect(kept == Serial.Model())
    bench.change { $0 = kept }
    bench.change { $0 = Serial.Model() }
    bench.change { $0.send(framed: "b") }
    #expect(bench.transmitted("port") == "aab\n")
  }

  @Test func anOutboxMayLieBehindASubscriptAndServeTwoPorts() throws {
    let bench = try rig([Serial.Model()], hearing: Never.self) {
      for name in ["left", "right"] { Wire(Serial(name), model: \.[0]) }
    }
    bench.change { $0[0].send(bytes: repeatElement(65, count: 1000)) }
    bench.change { _ in }
    #expect(["left", "right"].map { bench.transmitted($0).count } == [1000, 1000])
  }

  @Test func shortWritesLoseNothing() throws {
    let bench = try portRig(start: prepared { $0.ports[0].device.writeLimit = 7 }, echoes: true)
    let text = (0..<3000).map { "line \($0)\n" }.joined()
    #expect(bench.ask("port", text) == text)
  }

  @Test func aSlowReaderHoldsUpTheInputAndGetsEveryByteInOrder() throws {
    let bench = try portRig(queue: Serial.Queue(capacity: 2000), echoes: true)
    bench.setPeer(of: "port", reading: false)
    let text = (0..<3000).map { "line \($0)\n" }.joined()
    bench.feed("port", text)
    #expect(bench.takeStatuses() == [.connected, .congested])
    #expect(bench.device.unreadCount > text.utf8.count / 2)
    #expect(bench.simulation.loop.nextDeadline == nil)

    bench.setPeer(of: "port", reading: true)
    #expect(bench.transmitted("port") == text)
    #expect(bench.takeStatuses() == [.drained])
  }

  @Test func aFullQueueDropsWholeMessagesAndCountsThem() throws {
    let bench = try portRig(queue: Serial.Queue(capacity: 1000, pausesInput: false), echoes: true)
    bench.setPeer(of: "port", reading: false)
    bench.feed("port", String(repeating: "123456\n", count: 1000))
    bench.setPeer(of: "port", reading: true)
    let dropped = bench.takeStatuses().filter { .dropped ~= $0 }.map(\.count).reduce(0, +)
    #expect(dropped >= 7000 - 1000 - SimulatedPort.kernelBufferSize)
    #expect(bench.transmitted("port") == String(repeating: "123456\n", count: (7000 - dropped) / 7))
    #expect(dropped.isMultiple(of: 7))
  }

  @Test func aMessageThatTheFramingCannotCarryIsDropped() throws {
    let bench = try portRig()
    bench.change { $0.send(framed: "two\nlines") }
    #expect(bench.takeStatuses() == [.connected, .dropped.counting(9)])
  }

  @Test func aNewRateAndABreakWaitForTheBytesBeforeThem() throws {
    let bench = try portRig()
    let trace = bench.trace()
    bench.setPeer(of: "port", reading: false)
    bench.change { $0.send("old") }
    bench.change {
      $0.baud = 250_000
      $0.sendBreak(for: ms(100))
      $0.send("new")
    }
    bench.advance(by: ms(50))
    #expect(trace.value.isEmpty && bench.device.baud == 115_200)
    bench.setPeer(of: "port", reading: true)
    bench.advance(by: ms(101))
    #expect(trace.value == [#"port -> "old""#, "port 250000 baud", "port break begins"])
    bench.advance(by: ms(1))
    #expect(trace.value.suffix(2) == ["port break ends", #"port -> "new""#])
    bench.change { $0.baud = nil }
    #expect(bench.device.baud == 115_200)
  }

  @Test func aRateThatTheDeviceLacksIsReportedAndTheOldOneStays() throws {
    let bench = try portRig(start: prepared { $0.ports[0].device.rates = 50...115_200 })
    bench.change { $0.baud = 250_000 }
    #expect(bench.takeStatuses() == [.connected, .unsupported] && bench.device.baud == 115_200)
    #expect(bench.log.last == "error: port 'port': /dev/ttyS0 cannot run at 250000 baud")
  }

  @Test func modemLinesAreLevelsThatSurviveAReconnection() throws {
    let bench = try portRig()
    bench.change { $0 = Serial.Model(baud: 9600, dtr: false) }
    bench.unplug("port")
    bench.plug("port")
    bench.change { $0.requestModemLines() }
    #expect(bench.takeStatuses().last?.lines == [.rts, .cts, .dsr, .carrier] && bench.device.baud == 9600)
  }

  @Test func aStopMakesOutputsSafeFirstAndGivesUpOnAStalledPort() throws {
    let bench = try rig(Serial.Model(), hearing: Never.self) {
      for name in ["one", "two"] { Wire(Serial(name), model: \.self) }
      Wire(Output("pump"), model: { _ in true })
    }
    for name in ["one", "two"] { bench.setPeer(of: name, reading: false) }
    bench.change { $0.send(bytes: repeatElement(0, count: 10_000)) }
    bench.stop()
    #expect(bench.changes(of: "pump").last == .off(at: .zero))
    #expect(bench.now == at(500) && !bench.device.isOpen)
    #expect(bench.log.last == "warning: port 'two': stopped with 10000 bytes unsent")
  }
}

@Suite struct ReceivingTests {
  @Test func rawFramingHandsOverWhatCameAtOnce() throws {
    let bench = try portRig(framing: .raw, echoes: true)
    let all = (0..<10_000).map { UInt8(truncatingIfNeeded: $0) }
    bench.feed("port", bytes: [1])
    #expect(bench.takeHeard().last == .received([1]))
    bench.feed("port", bytes: all)
    #expect(bench.transmittedBytes("port") == [1] + all)
  }

  @Test func silenceEndsAMessageAndALateLoopDoesNotSplitOne() throws {
    let bench = try portRig(framing: .idleGap(ms(4)))
    for part in ["a", "b"] {
      bench.feed("port", part)
      bench.advance(by: ms(3))
    }
    bench.stall {
      bench.feed("port", "c")
      bench.advance(by: ms(50))
    }
    bench.advance(by: ms(4))
    bench.feed("port", "d")
    bench.advance(by: ms(4))
    #expect(bench.takeHeard() == [.status(.connected), .received(bytes("abc")), .received(bytes("d"))])
  }

  @Test func aGapIsCountedFromTheReadEvenIfTheLoopWasHeldUpJustBefore() throws {
    struct Dawdler: Driver {
      let waker: Box<Waker?>
      let dawdle: () -> Void
      func start(_ context: DriverContext) { waker.value = context.waker }
      func wake(notice: Notice, _ context: DriverContext) { dawdle() }
    }
    let (waker, poller) = (Box<Waker?>(nil), Box<SimulatedPoller?>(nil))
    let bench = try TestBench<Void, Serial.Event>(seed: (), start: prepared { poller.value = $0.poller }) {
      Wire(Dawdler(waker: waker) { poller.value?.advance(to: at(5)) })
      Wire(Serial("port", framing: .idleGap(ms(4))), event: { $0 })
    }
    waker.value?.wake()
    for part in ["a", "b"] { bench.feed("port", part) }
    bench.advance(by: ms(4))
    #expect(bench.takeEvents().last == .received(bytes("ab")))
  }

  @Test func breaksAndLineErrorsAreCounted() throws {
    let bench = try portRig()
    bench.device.lineErrors = LineErrors(breaks: 1, damaged: 3)
    bench.feed("port", bytes: [0])
    #expect(bench.takeStatuses() == [.connected, .breakReceived.counting(1), .lineErrors.counting(3)])
  }

  @Test func aMemberEqualsItsKindWhateverItCarries() {
    var lost = Button.Event.edgesLost
    lost.lostCount = 4
    #expect(lost == .edgesLost && lost != .pressed && GuardTrip.maxOn.on(pin: 2) == .maxOn)
    #expect(Serial.Status.disconnected.counting(3) == .disconnected)
    #expect(Set([Serial.Status.dropped, .dropped.counting(1), .drained]).count == 2)
    let (counted, plain) = ([Serial.Status.dropped.counting(1)], [Serial.Status.dropped])
    #expect(!(counted == plain), "the other tests would no longer check a count")
  }

  @Test func aTestCanSetThePeersModemLines() throws {
    let bench = try portRig()
    bench.setPeer(of: "port", lines: [.ring])
    bench.change { $0.requestModemLines() }
    #expect(bench.takeStatuses().last?.lines == [.dtr, .rts, .ring])
  }

  @Test func aBufferWithNoLimitIsRefused() {
    #expect(fault { try portRig(framing: .lines(maximumLength: .max)) }?.description.contains("64 MiB") == true)
    #expect(fault { try portRig(queue: Serial.Queue(capacity: .max)) }?.description.contains("64 MiB") == true)
  }
}
