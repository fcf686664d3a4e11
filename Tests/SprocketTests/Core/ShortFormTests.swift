import SprocketTesting
import Testing

@Suite struct OneEventTests {
  struct Frame {
    var due: Instant? = at(300)
    var count = 0
    var port = Serial.Model()
    var ports = [Serial.Model()]
  }

  @Test func everyFormOfWireTakesOneEvent() throws {
    let bench = try TestBench<Frame, String>(seed: Frame()) { frame, event, context in
      if event == "tick" { context.emit(Optional(at(400))) }
      if event == "model" { frame.port.send("once") }
    } wiring: {
      Wire(Ticker(every: ms(250)), event: "tick")
      Wire(Deadline(), model: \.due, event: "model")
      Wire(Deadline(), model: { $0.due.map { $0 + ms(50) } }, changed: !=, event: "changed")
      Wire(Deadline(), activities: Instant?.self, event: "activity")
      Wire(Serial("one"), model: \.port, event: "commands")
      Wire(Serial("many"), models: \.ports, at: 0, event: "element")
      Wire(Stored("count"), model: \.count, event: "stored")
    }
    bench.advance(by: ms(450))
    let events = bench.takeEvents()
    #expect(events.suffix(4) == ["tick", "model", "changed", "activity"])
    #expect(Set(events.dropLast(4)) == ["commands", "element", "stored"])
    #expect(bench.frame.port.hasCommands == false)
  }

  @Test func nilStillMeansThatTheAppDoesNotHear() throws {
    let bench = try TestBench<Void, Int?>(seed: ()) {
      Wire(Ticker(every: ms(10)), event: nil)
      Wire(Ticker(every: ms(20)), event: 7)
    }
    bench.advance(by: ms(20))
    #expect(bench.takeEvents() == [7])
  }
}

@Suite struct ScopeByCaseTests {
  /// A child that keeps what it hears. Its wire emits `own`.
  struct Keeper<Event: Sendable>: Component {
    var own: Event?

    func reduce(_ frame: inout [Event], _ event: Event, _ context: Context) { frame.append(event) }

    var wiring: some Wiring<[Event], Event> {
      if let own { Wire(Ticker(every: ms(10)), event: own) }
    }
  }

  enum Small { case up, down }
  enum Single { case only }
  final class Token: Sendable {}
  struct Large: Equatable {
    var text = String(repeating: "long ", count: 9)
    var numbers = [1, 2, 3]
    var flag = true
  }

  /// What a child hears of its own event, and of others that the parent gets.
  func heard<Child: Sendable, Parent: Sendable>(
    _ own: Child?, as event: @escaping (Child) -> Parent, among others: [Parent] = []
  ) throws -> [Child] {
    let bench = try TestBench<[Child], Parent>(seed: []) { Scope(Keeper(own: own), frame: \.self, event: event) }
    bench.advance(by: ms(10))
    for other in others { bench.send(other) }
    return bench.frame
  }

  @Test func aChildHearsItsOwnCaseAndNoOther() throws {
    enum Parent {
      case none
      case number(Int)
      case left(Small)
      case right(Small)
      case labelled(event: Large)
      case single(Single)
      case other(Single)
      case optional(Small?)
      case pair(Int, String)
      case text(String)
      indirect case boxed(Double)
    }
    let all: [Parent] = [
      .none, .number(1), .left(.down), .right(.up), .labelled(event: Large(flag: false)), .single(.only), .other(.only),
      .optional(nil), .pair(2, "b"), .text("t"), .boxed(1),
    ]
    #expect(try heard(.up, as: Parent.left, among: all) == [.up, .down])
    #expect(try heard(.down, as: Parent.right, among: all) == [.down, .up])
    #expect(try heard(5, as: Parent.number, among: all) == [5, 1])
    #expect(try heard(Large(), as: Parent.labelled, among: all) == [Large(), Large(flag: false)])
    #expect(try heard(.only, as: Parent.single, among: all) == [.only, .only])
    #expect(try heard(Small.up, as: Parent.optional, among: all) == [.up, nil] as [Small?])
    #expect(try heard((1, "a"), as: { Parent.pair($0.0, $0.1) }, among: all).map(\.1) == ["a", "b"])
  }

  @Test func enumsOfEveryLayout() throws {
    enum One { case child(Small) }
    enum OneAndEmpty {
      case before
      case child(Small)
      case after
    }
    enum Generic<Child: Sendable> {
      case first(Child)
      case second([Child])
      case third
    }
    enum Silent {
      case child(Never)
      case other(Int)
    }
    #expect(try heard(.up, as: One.child, among: [.child(.down)]) == [.up, .down])
    #expect(try heard(.up, as: OneAndEmpty.child, among: [.before, .child(.down), .after]) == [.up, .down])
    #expect(try heard([1], as: Generic<Int>.second, among: [.first(2), .second([3]), .third]) == [[1], [3]])
    #expect(try heard(Single.only, as: Generic.first, among: [.second([]), .third, .first(.only)]).count == 2)
    #expect(try heard(Small.up, as: Optional.some, among: [nil, .down]) == [.up, .down])
    #expect(try heard(nil, as: Silent.child, among: [.other(1)]).isEmpty)
  }

  @Test func aPayloadIsReleasedExactlyOnce() throws {
    enum Parent {
      case left(Token)
      case right(Token)
    }
    var token = Token()
    #expect(try heard(nil, as: Parent.left, among: [.left(token), .right(token)]).count == 1)
    let isUnique = isKnownUniquelyReferenced(&token)
    #expect(isUnique)
  }

  @Test func eachElementHearsItsOwnIndex() throws {
    enum Parent {
      case zone(index: Int, event: Small)
      case lamp(Int, Small)
    }
    let bench = try TestBench<[[Small]], Parent>(seed: [[], []]) {
      Scope(
        count: 2, of: { Keeper(own: $0 == 0 ? .up : nil) }, frames: \.self, event: Parent.zone, prefix: { "z\($0)-" })
    }
    bench.advance(by: ms(10))
    bench.send(.zone(index: 1, event: .down))
    bench.send(.lamp(0, .down))
    #expect(bench.frame == [[.up], [.down]])
  }

  @Test func whatIsNotAPlainCaseIsRefusedAtTheStart() {
    enum Parent {
      case zone(Int, Small)
      indirect case boxed(Small)
    }
    let faults = [
      fault { try heard(.up, as: Parent.boxed) }, fault { try heard(.up, as: { Parent.zone(0, $0) }) },
      fault { try heard(Small.up, as: { [$0] }) },
    ]
    for fault in faults { #expect(fault?.description.contains("Small; give such a case, or add 'matching:'") == true) }
  }
}

@Suite struct SendingToScopesTests {
  struct Valve: Component {
    struct Frame { var (isOpen, reports) = (true, 0) }
    enum Event: Equatable { case close, reported }

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      if event == .close { frame.isOpen = false } else { frame.reports += 1 }
      // It has no scopes, so this must not reach its parent's.
      sendToScopes(.close, &frame, context)
    }

    var wiring: some Wiring<Frame, Event> {
      Wire(Output("valve"), model: \.isOpen)
      Feedback(.event { $1 == .close ? true : nil }) { _ in .reported }
    }
  }

  struct Bed: Component {
    enum Event {
      case valve(Int, Valve.Event)
      case close(Int)
    }

    func reduce(_ frame: inout [Valve.Frame], _ event: Event, _ context: Context) {
      if case .close(let index) = event { sendToScopes(.valve(index, .close), &frame, context) }
    }

    var wiring: some Wiring<[Valve.Frame], Event> {
      Scope(count: 3, of: { _ in Valve() }, frames: \.self, event: Event.valve, prefix: { "\($0)-" })
    }
  }

  struct Garden: App {
    struct Frame { var (bed, openAfterRain) = (Array(repeating: Valve.Frame(), count: 3), 0) }
    enum Event {
      case bed(Bed.Event)
      case rain
    }

    let seed = Frame()

    func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
      guard case .rain = event else { return }
      for index in [0, 2] { sendToScopes(.bed(.close(index)), &frame, context) }
      frame.openAfterRain = frame.bed.count(where: \.isOpen)
    }

    var wiring: some Wiring<Frame, Event> { Scope(Bed(), frame: \.bed, event: Event.bed) }
  }

  @Test func anEventReachesAGrandchildAtOnceAndItsFeedbackAfterwards() throws {
    let bench = try TestBench(Garden())
    bench.send(.rain)
    #expect(bench.frame.openAfterRain == 1)
    #expect((0..<3).map { bench.isOn("\($0)-valve") } == [false, true, false])
    bench.advance(by: ms(1))
    #expect(bench.frame.bed.map(\.reports) == [1, 0, 1])
  }
}
