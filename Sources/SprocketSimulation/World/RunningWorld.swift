import SprocketDrivers

/// A world that is joined to a board, and the times at which it next acts.
package final class RunningWorld {
  private static let shortestInterval: Duration = .milliseconds(1)

  package var value: any World
  private let link: WorldLink
  private var origin: (instant: Instant, time: LocalTime)?
  private var lastStep: Instant = .zero
  private var nextStep: Instant = .never
  private var observers: [(Instant) -> Void] = []

  init(_ value: any World, on board: SimulatedBoard) {
    self.value = value
    link = WorldLink(to: board)
  }

  /// The name of the world's type.
  package var name: String { "\(type(of: value))" }

  /// The world's numbers, in the order of their names. By default they come by reflection, which is slow.
  package var numbers: [(name: String, value: Double)] { value.numbers.sorted { $0.key < $1.key }.map { ($0, $1) } }

  /// Calls `observer` with the time, after each step.
  package func observeSteps(_ observer: @escaping (Instant) -> Void) {
    observers.append(observer)
  }

  /// Whether the world has set this input, or has asked for this chip.
  package func drives(_ name: String) -> Bool { link.driven.contains(name) }

  // MARK: Faults

  package var faults: [(name: String, isOn: Bool)] { value.namedFaults }

  /// The world's own spelling of a fault's name.
  package func fault(named name: String) throws -> String {
    try find(name, in: faults.map(\.name), by: { $0 }, what: "fault", owner: "the world")
  }

  package func set(fault name: String, to isOn: Bool) throws {
    let name: String = try fault(named: name)
    value.set(fault: name, to: isOn)
  }

  // MARK: Time

  var nextMoment: Instant { min(nextStep, link.nextEdge) }

  /// Takes the first step.
  func start(at now: Instant, clock: SimulatedClock) throws {
    let seconds: Int64 = clock.unixNanoseconds / 1_000_000_000
    origin = (now, LocalTime(unixSeconds: seconds, utcOffset: clock.utcOffset(atUnixSeconds: seconds)))
    (lastStep, nextStep) = (now, now)
    try catchUp(to: now)
  }

  /// Does what is due.
  func catchUp(to now: Instant) throws {
    link.passEdges(upTo: now)
    guard nextStep <= now, let origin else { return }
    let elapsed: Duration = now - origin.instant
    let time = LocalTime(
      unixSeconds: origin.time.unixSeconds + elapsed.components.seconds, utcOffset: origin.time.utcOffset)
    let context = WorldContext(devices: link, seconds: (now - lastStep).seconds, elapsed: elapsed, time: time)
    // A world that has failed takes no more steps.
    (lastStep, nextStep) = (now, .never)
    var next: any World = value
    do {
      try next.step(context)
      try link.finishStep()
    } catch {
      throw Fault(.other, "the world \(name) failed at \(elapsed.written): \(error)")
    }
    value = next
    nextStep = now + max(next.interval, Self.shortestInterval)
    for observer in observers { observer(now) }
  }
}

extension World {
  fileprivate var namedFaults: [(name: String, isOn: Bool)] {
    Trouble.allCases.map { ($0.rawValue, faults.contains($0)) }
  }

  fileprivate mutating func set(fault name: String, to isOn: Bool) {
    guard let fault = Trouble(rawValue: name) else { return }
    if isOn { faults.insert(fault) } else { faults.remove(fault) }
  }
}

extension Instant {
  package static var never: Instant { Instant(nanoseconds: .max) }
}
