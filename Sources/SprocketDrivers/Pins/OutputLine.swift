import SprocketCore

/// One output: what its driver wants, what its guards allow, and what they have to report.
final class OutputLine {
  let spec: PinSpec
  let request: OutputRequest
  let mask: UInt64

  /// The outputs that this one is interlocked with.
  var partners: [OutputLine] = []
  /// The bank's deadline for this line's dead time or its time limit. Nil for a line with no guard.
  var deadlineID: Int?

  private(set) var isWanted: Bool = false
  var isOn: Bool = false
  /// When it last went on or off. Only kept for a guarded line.
  var changedAt: Instant = .zero

  /// Set when the time limit switched it off, and until the driver has asked for off too.
  private(set) var isLockedOut: Bool = false
  private var wasRefused: Bool = false
  private var unreportedRefusal: Bool = false
  private var unreportedLockOut: Bool = false

  init(spec: PinSpec, request: OutputRequest, bit: Int) {
    self.spec = spec
    self.request = request
    mask = 1 << bit
  }

  var isWaiting: Bool { isWanted && !isOn && !isLockedOut }

  func want(_ isOn: Bool) {
    isWanted = isOn
    if !isOn { (isLockedOut, wasRefused) = (false, false) }
  }

  /// When the dead time after the last of its partners went off ends.
  var clearAt: Instant? {
    partners.lazy.map { $0.changedAt + max($0.spec.deadTime, self.spec.deadTime) }.max()
  }

  /// Notes that a partner is on. Returns false if that was already noted for this request to go on.
  func refuse() -> Bool {
    guard !wasRefused else { return false }
    (wasRefused, unreportedRefusal) = (true, true)
    return true
  }

  func lockOut() {
    (isLockedOut, unreportedLockOut) = (true, true)
  }

  func takeTrip() -> GuardTrip? {
    if unreportedRefusal {
      unreportedRefusal = false
      return .interlock
    }
    defer { unreportedLockOut = false }
    return unreportedLockOut ? .maxOn : nil
  }
}
