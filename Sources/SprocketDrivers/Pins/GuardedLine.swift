import SprocketCore

/// An output with an interlock or a time limit: what its guards need to know, and what they have to report.
final class GuardedLine {
  let spec: PinSpec
  /// Its bit in its group, which owns it.
  let mask: UInt64
  unowned var group: OutputPins?

  /// The outputs that this one is interlocked with.
  var partners: [GuardedLine] = []
  /// The bank's deadline for this line's dead time or its time limit.
  var deadlineID: Int = 0
  /// When it last went off.
  var changedAt: Instant = .zero

  private var wasRefused: Bool = false
  private var unreportedRefusal: Bool = false
  private var unreportedLockOut: Bool = false

  init(spec: PinSpec, bit: Int) {
    self.spec = spec
    mask = 1 << bit
  }

  var isOn: Bool { (group?.on ?? 0) & mask != 0 }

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

  func forgetRefusal() {
    wasRefused = false
  }

  func lockOut() {
    group?.lockedOut |= mask
    unreportedLockOut = true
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
