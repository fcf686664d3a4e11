import SprocketKinds

/// A pin that has a guard or that a guard names: what the guards need to know of it, and what they have to report.
final class GuardedLine {
  /// What keeps an output off that the app wants on.
  enum Hold: Equatable, Sendable, CustomStringConvertible {
    case interlock, deadTime, maxOn, minOff, requires, offWhen
    case none

    var label: StaticString {
      switch self {
      case .interlock: "held off by interlock"
      case .deadTime: "held off by dead-time"
      case .maxOn: "held off by max-on"
      case .minOff: "held off by min-off"
      case .requires: "held off by requires"
      case .offWhen: "held off by off-when"
      case .none: "no longer held off"
      }
    }

    var description: String { label.description }
  }

  /// Where an output is, once its driver has opened it.
  struct Place {
    unowned let group: OutputPins
    let groupMask: UInt64
    let request: OutputRequest
    let requestMask: UInt64
  }

  /// An off that is shorter than this does not restart `max-on`. No relay would have moved.
  static let shortestRest: Duration = .milliseconds(1)

  let device: Device<PinSpec>
  let index: Int
  var place: Place?
  /// Whether an input has a reader.
  var isWatched: Bool = false

  var partners: [GuardedLine] = []
  var providers: [GuardedLine] = []
  var dependents: [GuardedLine] = []
  var blockers: [GuardedLine] = []

  var isOn: Bool = false
  /// When it last went off, or the app started.
  var offAt: Instant = .zero
  /// When `max-on` began to count.
  var onSince: Instant?
  /// Its place in the order in which the app asked for outputs to go on. Nil while the app wants it off.
  var turn: Int?
  /// Set by `max-on`, until the app has asked for off too.
  var isLockedOut: Bool = false
  private(set) var hold: Hold = .none
  /// The trip that was last reported since the app asked for on, so that it is not reported again.
  var refusal: GuardTrip?
  /// One of each kind at most.
  private var trips: [GuardTrip] = []

  init(_ device: Device<PinSpec>, index: Int) {
    self.device = device
    self.index = index
    trips.reserveCapacity(4)
  }

  var spec: PinSpec { device.spec }
  var isWaiting: Bool { turn != nil && !isOn && !isLockedOut }
  var limit: Instant? { spec.maxOn.flatMap { maxOn in onSince.map { $0 + maxOn } } }
  var lacksProvider: Bool { !spec.requires.isEmpty && !providers.contains { $0.isOn } }

  /// What keeps it from going on, and when that ends by itself.
  func obstacle(at now: Instant) -> (hold: Hold, until: Instant?) {
    if blockers.contains(where: { $0.isOn }) { return (.offWhen, nil) }
    if lacksProvider { return (.requires, nil) }
    if partners.contains(where: { $0.isOn }) { return (.interlock, nil) }
    let clearAt = partners.reduce(Instant.zero) { max($0, $1.offAt + max($1.spec.deadTime, spec.deadTime)) }
    let restedAt = offAt + spec.minOff
    guard max(clearAt, restedAt) > now else { return (.none, nil) }
    return clearAt > restedAt ? (.deadTime, clearAt) : (.minOff, restedAt)
  }

  /// Shows a hold in `status`, the panel and recordings. `interlock`, `requires` and `off-when` also report a trip.
  func show(_ hold: Hold) {
    guard hold != self.hold else { return }
    self.hold = hold
    device.probe.note(state: hold == .none ? nil : hold.label)
    device.probe.note(news: hold)
    func name(among lines: [GuardedLine]) -> String { lines.first { $0.isOn }?.spec.name ?? "" }
    switch hold {
    case .interlock: refuse(.interlock, "stays off: it is interlocked with '\(name(among: partners))', which is on")
    case .offWhen: refuse(.offWhen, "is held off: '\(name(among: blockers))' is on")
    case .requires:
      refuse(.requires, "is held off: it requires \(spec.requires.map { "'\($0)'" }.alternatives) to be on")
    case .deadTime, .maxOn, .minOff, .none: break
    }
  }

  private func refuse(_ trip: GuardTrip, _ reason: @autoclosure () -> String) {
    guard refusal != trip else { return }
    refusal = trip
    report(trip, reason())
  }

  func report(_ trip: GuardTrip?, _ reason: @autoclosure () -> String) {
    guard let owner = place?.group.owner else { return }
    // A limit switch or a door reaches its guard before the app hears of it, so that guard acts on every ordinary day.
    owner.log(trip == .offWhen ? .info : .warning, "\(spec.title) \(reason())")
    guard let trip else { return }
    device.probe.noteFailure()
    device.simulated?.trips.insert(trip)
    if !trips.contains(trip) { trips.append(trip) }
    owner.markReady()
  }

  func takeTrip() -> GuardTrip? {
    trips.isEmpty ? nil : trips.removeFirst().on(pin: place?.groupMask.trailingZeroBitCount ?? 0)
  }

  func unlink() {
    (partners, providers, dependents, blockers, place) = ([], [], [], [], nil)
  }
}
