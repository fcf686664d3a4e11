/// The controls of a running app. It is how a driver shows them to the world, and passes on requests to change them.
///
/// Use it on the loop's thread. A control is known by its place in ``specs``.
public final class Controls: CustomReflectable {
  private typealias Change = (index: Int, value: ControlValue)

  private static let waitingLimit: Int = 256

  /// What the app has declared, in the order of its wiring.
  public let specs: [ControlSpec]
  /// What each control shows now. For an event, it is the last that happened.
  public private(set) var values: [ControlValue]
  /// How many requests each control has refused.
  package private(set) var refusalCounts: [Int]

  private let wires: [Int]
  private let log: Log
  private var contexts: [DriverContext?]
  private var observers: [Observer] = []
  /// One queue for all, so that changes to different controls are reduced in the order they came.
  private var waiting: RingBuffer<Change> = RingBuffer(capacity: waitingLimit)
  private var lastComplaint: Instant?
  private var isClosed: Bool = false

  private struct Observer {
    let notify: (Int, ControlValue) -> Void
  }

  init(of program: Program, log: Log) {
    (specs, self.log) = (program.controls, log)
    wires = program.wires.indices.filter { program.wires[$0].control != nil }
    values = specs.map { _ in .unknown }
    refusalCounts = specs.map { _ in 0 }
    contexts = specs.map { _ in nil }
  }

  public var customMirror: Mirror { Mirror(opaque: self) }

  /// Calls `notify` with a control's place and value each time that the value changes, or the event happens.
  /// It runs during a render, so it should only take a note.
  public func observe(_ notify: @escaping (_ index: Int, _ value: ControlValue) -> Void) {
    observers.append(Observer(notify: notify))
  }

  /// Whether the reducer is keeping up. A driver with many changes to pass on should pause while this is false, which
  /// leaves room for those from elsewhere.
  public var hasRoom: Bool { waiting.count < Self.waitingLimit / 2 }

  /// Asks for a control to be changed. If the text is a value that it takes, the reducer gets the control's event.
  /// - Throws: The reason for a refusal, which has been counted and logged.
  public func set(_ index: Int, to utf8: some Collection<UInt8>) throws(ControlRefusal) {
    do throws(ControlRefusal) {
      let value: ControlValue = try specs[index].value(from: utf8)
      guard !isClosed, waiting.push((index, value)) else {
        let cause: String = isClosed ? "the app has stopped" : "\(Self.waitingLimit) other changes are waiting"
        throw ControlRefusal("\(specs[index].name.quoted) was not set, because \(cause)")
      }
      if waiting.count == 1 { contexts[index]?.markReady() }
    } catch {
      refusalCounts[index] += 1
      complain(error, at: contexts[index]?.now)
      throw error
    }
  }

  /// The place of a control. Letter case, spaces, hyphens and underscores do not matter.
  package func index(named name: String) throws(ControlRefusal) -> Int {
    if let index = specs.firstIndex(where: { $0.name.folded == name.folded }) { return index }
    let names: [String] = specs.map(\.name)
    let hint: String =
      name.nearest(in: names).map { "did you mean \($0.quoted)?" }
      ?? (names.isEmpty ? "it has none" : "it has \(names.map(\.quoted).joined(separator: ", "))")
    throw ControlRefusal("the app has no control called \(name.printable.quoted); \(hint)")
  }

  /// Logs at most one refusal a second, because anyone who can reach the broker can cause them.
  private func complain(_ refusal: ControlRefusal, at now: Instant?) {
    if let now, let lastComplaint, now - lastComplaint < .seconds(1) { return }
    lastComplaint = now
    log.warning("a change was refused: \(refusal)")
  }

  // MARK: The controls' own wires

  /// Returns the place of the control whose wire this is.
  func join(_ context: DriverContext) -> Int {
    guard let index = wires.firstIndex(of: context.wire.index) else { fatalError("a control's wire has no spec") }
    contexts[index] = context
    return index
  }

  func show(_ given: ControlValue, at index: Int) {
    var value: ControlValue = given
    if specs[index].kind == .reading, let number = given.number, let unit = specs[index].unit {
      value = .number(unit.round(number))
    }
    guard value != values[index] || specs[index].kind == .event else { return }
    values[index] = value
    for observer in observers { observer.notify(index, value) }
  }

  func takeChange(of index: Int) -> ControlValue? {
    guard waiting.first?.index == index, let change = waiting.pop() else { return nil }
    if let next = waiting.first?.index, next != index { contexts[next]?.markReady() }
    return change.value
  }

  func close() {
    if !waiting.isEmpty { log.warning("\(waiting.count) changes to controls came too late to be reduced") }
    (isClosed, observers, contexts) = (true, [], specs.map { _ in nil })
  }
}

extension DriverContext {
  /// All the app's controls, whichever scope the driver is in.
  public var controls: Controls { wire.loop.controls }
}

extension Program {
  /// What the wiring declares as controls.
  package var controls: [ControlSpec] {
    wires.compactMap { wire in
      guard var spec = wire.control?() else { return nil }
      (spec.name, spec.disclosure) = (wire.prefix + spec.name, wire.disclosure)
      return spec
    }
  }
}
