import SprocketTesting
import Testing

@Suite struct CompositionTests {
  struct Opened: Equatable {}

  /// A valve that a button opens for a while, and that announces itself on a port of its own.
  struct Zone: Component {
    struct Frame {
      var isOpen = false
      var announcements = 0
      var wasOpen: [Bool] = []
      var port = Serial.Model()
    }
    enum Event {
      case button(Button.Event)
      case announced, close
    }

    var seconds = 10

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      frame.wasOpen = context.history(of: Frame.self).map(\.isOpen)
      switch event {
      case .button(.pressed):
        frame.isOpen = true
        frame.port.send("open")
        context.emit(Opened())
      case .announced: frame.announcements += 1
      case .close: frame.isOpen = false
      default: break
      }
    }

    var wiring: some Wiring<Frame, Event> {
      Wire(Button("button"), event: Event.button)
      Wire(Output("valve"), model: \.isOpen)
      Wire(Serial("port"), model: \.port)
      History(depth: 2) { $0.isOpen != $1.isOpen }
      Feedback(.activity(Opened.self)) { _ in .announced }
      Feedback(.condition(\.isOpen), name: "timer") { _ in
        try await nap(1000 * seconds)
        return .close
      }
    }
  }

  struct Garden: App {
    struct Frame {
      var zones = Array(repeating: Zone.Frame(), count: 8)
      var mostOpen = 0
    }
    enum Event {
      case zone(Int, Zone.Event)
      case dropZones
    }

    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      if case .dropZones = event { frame.zones = [] }
      frame.mostOpen = max(frame.mostOpen, frame.zones.count { $0.isOpen })
    }

    var wiring: some Wiring<Frame, Event> {
      Scope(
        count: 8, of: { Zone(seconds: 10 + $0) }, frames: \.zones, event: Event.zone, prefix: { "zone\($0)-" },
        matching: { if case .zone(let index, let event) = $0 { (index, event) } else { nil } })
      Wire(Output("pump"), model: { $0.zones.contains(where: \.isOpen) })
    }
  }

  @Test func oneZoneServesEightTimesUnderItsOwnNames() throws {
    let bench = try TestBench(Garden())
    bench.press("zone1-button")
    bench.press("zone7-button")
    #expect((0..<8).filter { bench.isOn("zone\($0)-valve") } == [1, 7])
    bench.advance(by: .seconds(12))
    #expect((0..<8).filter { bench.isOn("zone\($0)-valve") } == [7] && bench.isOn("pump"))
    #expect((0..<8).map { bench.transmitted("zone\($0)-port") }.joined(separator: ",") == ",open,,,,,,open")
    #expect(bench.frame.mostOpen == 2)
  }

  @Test func historyAndActivitiesStayWithinTheirScopeThoughTheParentHearsAll() throws {
    let bench = try TestBench(Garden())
    bench.press("zone2-button")
    bench.advance(by: .seconds(60))
    for index in [2, 3] { bench.send(.zone(index, .close)) }
    #expect(bench.frame.zones.map(\.announcements) == [0, 0, 1, 0, 0, 0, 0, 0])
    #expect(bench.frame.zones[2].wasOpen == [true, false] && bench.frame.zones[3].wasOpen == [])
    bench.expect(activities: [Opened()])
  }

  @Test func scopesNestAndTheirPrefixesAddUp() throws {
    let bench = try TestBench<[String: Garden.Frame], Garden.Event?>(
      seed: ["x": Garden.Frame()], stubbing: ["front-zone4-timer"]
    ) {
      Scope(Garden(), frame: \.["x"]!, event: { $0 }, prefix: "front-") { $0 }
    }
    bench.press("front-zone4-button")
    bench.advance(by: .seconds(3600))
    #expect(bench.isOn("front-pump") && bench.frame["x"]?.zones[4].announcements == 1)
    bench.emit(Zone.Event.close, from: "front-zone4-timer")
    #expect(!bench.isOn("front-zone4-valve") && bench.transmitted("front-zone4-port") == "open")
  }

  @Test func aMissingChildEndsTheAppSafelyAndIsNoTrap() throws {
    let bench = try TestBench(Garden())
    bench.press("zone0-button")
    #expect(
      failures { bench.send(.dropZones) } == ["the frame has 0 of Frame, but a wire or a Scope is joined to number 0"])
    #expect(!bench.isOn("zone0-valve"))
  }

  @Test func combinedReducersRunInOrderAndTheParentLast() throws {
    struct Append: Component {
      let text: String
      func reduce(_ frame: inout String, _ event: Int, _ context: Context) { frame += "\(text)\(event) " }
      var wiring: some Wiring<String, Int> { WireGroup {} }
    }
    let bench = try TestBench<String, Int>(seed: "") { frame, _, _ in
      frame += "parent"
    } wiring: {
      Scope(Append(text: "a"))
      Scope(Append(text: "b"))
    }
    bench.send(1)
    #expect(bench.frame == "a1 b1 parent")
  }

  @Test func aChannelCarriesActivitiesToEveryOtherLoopAndReportsAFullOne() throws {
    let channel = Channel<Int>(capacity: 3)
    let receivers = try (0..<2).map { _ in try listen(to: channel.receiver) }
    let sender = try rig((), hearing: Int.self) { _, count, context in
      for number in stride(from: 0, to: count, by: 1) { context.emit(number) }
    } wiring: {
      Wire(channel.sender, activities: Int.self, event: { .heard(-$0.count) })
    }
    sender.send(.heard(5))
    for receiver in receivers { receiver.advance(by: .zero) }
    #expect(receivers.map { $0.takeEvents() } == [[0, 1, 2], [0, 1, 2]])
    #expect(sender.takeHeard() == [5, -2] && sender.log.count == 1)
  }
}
