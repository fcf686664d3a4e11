import SprocketSimulation
import SprocketTesting
import Testing

@Suite struct HotPlugTests {
  let usb = "usb = { vendor = '0403', serial = 'A1' }"

  @Test func anAbsentPortWaitsSaysSoOnceAndConnectsWhenItAppears() throws {
    let bench = try portRig(usb, start: BenchStart(unplugged: ["port"]))
    bench.advance(by: .seconds(3600))
    #expect(bench.takeStatuses() == [.absent] && bench.log.count == 1 && bench.exitStatus == nil)
    bench.plug("port")
    #expect(bench.takeStatuses() == [.connected])
    #expect(bench.simulation.loop.nextDeadline == nil && bench.board.poller.openCount == 1)
  }

  @Test func anUnplugGivesOneDisconnectClosesAtOnceAndFindsTheDeviceUnderItsNewName() throws {
    let bench = try portRig(usb)
    bench.unplug("port")
    #expect(!bench.device.isOpen)
    bench.advance(by: .seconds(10))
    bench.device.plug(as: "/dev/ttyUSB7")
    bench.advance(by: .zero)
    #expect(bench.takeStatuses() == [.connected, .disconnected, .connected])
    #expect(bench.log.last == "info: port 'port': opened /dev/ttyUSB7")
  }

  @Test func staleCommandsAndHalfALineAreCountedAndNeverCrossAReconnection() throws {
    let bench = try portRig()
    bench.setPeer(of: "port", reading: false)
    bench.change { $0.send(bytes: repeatElement(65, count: SimulatedPort.kernelBufferSize + 10)) }
    bench.feed("port", "hal")
    bench.unplug("port")
    bench.change { $0.send("open") }
    bench.setPeer(of: "port", reading: true)
    bench.plug("port")
    bench.feed("port", "f\n")
    let statuses: [Serial.Status] = [
      .connected, .truncated.counting(3), .disconnected.counting(10), .dropped.counting(4),
      .connected,
    ]
    #expect(bench.takeHeard() == statuses.map(Serial.Event.status) + [.received(bytes("f"))])
    #expect(bench.transmitted("port").isEmpty)
  }

  @Test func anUnplugWhileInputIsHeldUpStillDisconnects() throws {
    let bench = try portRig(queue: Serial.Queue(capacity: 2000), echoes: true)
    bench.setPeer(of: "port", reading: false)
    bench.feed("port", String(repeating: "line\n", count: 5000))
    bench.unplug("port")
    #expect(bench.takeStatuses().contains { .disconnected ~= $0 })
    bench.setPeer(of: "port", reading: true)
    bench.plug("port")
    #expect(bench.ask("port", "again\n") == "again\n")
  }

  @Test func withASilentMonitorADeviceIsStillFoundWithinASecond() throws {
    let bench = try portRig(start: prepared { $0.serial.announcesDevices = false })
    bench.unplug("port")
    bench.advance(by: .seconds(77))
    bench.plug("port")
    #expect(!bench.device.isOpen)
    bench.advance(by: .seconds(1))
    #expect(bench.takeStatuses() == [.connected, .disconnected, .connected])
  }

  @Test func aDeviceThatIsNotReadyYetIsRetriedAndReportedOnce() throws {
    let bench = try portRig(start: BenchStart(unplugged: ["port"]))
    bench.advance(by: .seconds(5))
    bench.device.refusal = "no permission"
    bench.plug("port")
    bench.advance(by: ms(100))
    bench.device.refusal = nil
    bench.advance(by: ms(100))
    #expect(bench.takeStatuses() == [.absent, .unavailable, .connected])
    #expect(bench.log.filter { $0.hasPrefix("error") } == ["error: port 'port': no permission"])
  }

  @Test func twoMatchesAreRefusedUntilOnlyOneIsLeft() throws {
    let twin = Box<SimulatedPort?>(nil)
    let start = prepared { twin.value = $0.serial.addPort(path: "/dev/ttyUSB9", identity: $0.ports[0].device.identity) }
    let bench = try portRig(usb, start: start)
    #expect(bench.log.first?.contains("2 adapters match") == true && !bench.device.isOpen)
    twin.value?.unplug()
    bench.advance(by: .zero)
    #expect(bench.takeStatuses() == [.unavailable, .connected])
  }

  @Test func aSocketTellsIdenticalAdaptersApart() {
    let (first, second) = (
      USBIdentity(vendor: 1, product: 2, path: "1-1"), USBIdentity(vendor: 1, product: 2, path: "1-2")
    )
    #expect([first, second].map(USBIdentity(vendor: 1).matches) == [true, true])
    #expect([first, second].map(USBIdentity(vendor: 1, path: "1-2").matches) == [false, true])
  }

  @Test(arguments: [true, false]) func aSettleDelayHoldsTheConnectionBackAndFlushingIsAChoice(flushes: Bool) throws {
    let bench = try portRig("device = '/dev/ttyACM0'\nsettle = '2s'\nflush-on-open = \(flushes)")
    bench.feed("port", "hello\n")
    bench.advance(by: ms(1999))
    #expect(bench.takeHeard().isEmpty)
    bench.advance(by: ms(1))
    #expect(bench.takeHeard() == [.status(.connected)] + (flushes ? [] : [.received(bytes("hello"))]))
  }

  @Test(arguments: ["drop", "keep"]) func dtrAtCloseIsAChoice(choice: String) throws {
    let bench = try portRig("device = '/dev/ttyACM0'\ndtr-on-close = '\(choice)'")
    bench.stop()
    #expect(bench.device.modemLines.contains(.dtr) == (choice == "keep"))
  }

  @Test func aDeviceThatIsTakenAwayAsItAppearsLeavesCleanState() throws {
    let bench = try portRig("\(usb)\nsettle = '1s'", start: BenchStart(unplugged: ["port"]))
    bench.stall {
      bench.plug("port")
      bench.unplug("port")
    }
    bench.plug("port")
    bench.unplug("port")
    bench.advance(by: .seconds(5))
    #expect(bench.takeStatuses() == [.absent] && !bench.device.isOpen)
    bench.plug("port")
    bench.advance(by: .seconds(1))
    #expect(bench.takeStatuses() == [.connected])
  }

  @Test(arguments: 0..<4) func aDeviceAddedAtAnyPointOfStartUpConnectsExactlyOnce(point: Int) throws {
    struct Plugger: Driver {
      let plug: () -> Void
      func start(_ context: DriverContext) { plug() }
    }
    let port = Box<SimulatedPort?>(nil)
    let start = prepared {
      port.value = $0.ports[0].device
      if point > 0 { port.value?.unplug() }
    }
    let bench = try TestBench<Void, Serial.Event>(seed: (), start: start) {
      if point == 1 { Wire(Plugger { port.value?.plug() }) }
      Wire(Serial("port"), event: { $0 })
      if point == 2 { Wire(Plugger { port.value?.plug() }) }
    }
    bench.plug("port")
    bench.advance(by: .seconds(5))
    #expect(bench.takeEvents().filter { $0 != .status(.absent) } == [.status(.connected)])
  }

  @Test func thousandsOfReconnectionsLeakNothing() throws {
    let bench = try portRig(usb, echoes: true)
    for cycle in 0..<2000 {
      bench.unplug("port")
      bench.plug("port")
      try #require(bench.ask("port", "\(cycle)\n") == "\(cycle)\n")
    }
    #expect(bench.board.poller.openCount == 1)
  }
}
