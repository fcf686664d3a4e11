import SprocketKinds

/// Output pins that the kernel can set with one call: the same chip, drive and bias. Bit n is `pins[n]`.
///
/// It belongs to the loop's thread, but for `forceOff`.
final class OutputRequest: @unchecked Sendable {
  struct Member {
    let spec: PinSpec
    var probe: DeviceProbe?
    var rank: Int = 0

    func canShare(with other: Member) -> Bool {
      spec.line?.chip == other.spec.line?.chip && spec.drive == other.spec.drive && spec.bias == other.spec.bias
        && (spec.safe == .hold) == (other.spec.safe == .hold) && rank == other.rank
    }
  }

  let pins: [PinSpec]
  let safe: SafeLevels
  private let finder: LineFinder
  /// The board keeps them alive. Counting references to them would cost a tenth of an event.
  private let probes: [Unmanaged<DeviceProbe>]
  /// The probe of a request with one pin, as most are.
  private let onlyProbe: Unmanaged<DeviceProbe>?
  private let isVirtual: Bool
  private let inverted: UInt64
  @exclusivity(unchecked) private var lines: (any OutputLines)?
  /// The lines that the backstop has switched off. If it is there, every use of `lines` takes its lock.
  @exclusivity(unchecked) private var forced: Locked<UInt64>?
  /// Whether the chip's driver may drop a write without a word.
  @exclusivity(unchecked) private(set) var isReadBack: Bool = false
  /// The lines are requested by the first write, so that its levels are the first they ever drive.
  @exclusivity(unchecked) private var isRequested: Bool = false
  /// The logical levels last written.
  @exclusivity(unchecked) private(set) var levels: UInt64 = 0

  init(_ members: [Member], finder: LineFinder) {
    func mask(_ isIncluded: (PinSpec) -> Bool) -> UInt64 {
      members.indices.reduce(0) { isIncluded(members[$1].spec) ? $0 | 1 << $1 : $0 }
    }
    pins = members.map(\.spec)
    self.finder = finder
    probes = members.compactMap { $0.probe.map(Unmanaged.passUnretained) }
    onlyProbe = members.count == 1 ? probes.first : nil
    isVirtual = pins.allSatisfy { $0.line == nil }
    inverted = mask(\.isActiveLow)
    var safe = SafeLevels()
    safe.offMask = mask { $0.safe == .off }
    safe.onMask = mask { $0.safe == .on }
    safe.levels = safe.onMask ^ inverted
    safe.rank = members[0].rank
    self.safe = safe
  }

  /// Pins that hold their level never share a request with others.
  var holdsLevel: Bool { safe.offMask | safe.onMask == 0 }
  private var all: UInt64 { ~(.max << pins.count) }

  /// Writes as much of `wanted` as may be written now, and returns whether that was all.
  @inline(__always) func approach(_ wanted: UInt64, onlyOff: Bool, isSafe: Bool) throws -> Bool {
    if !isSafe || holdsLevel { try write(onlyOff ? levels & wanted : wanted) }
    return levels == wanted
  }

  @inline(__always) func write(_ new: UInt64) throws {
    guard isRequested else { return try request(new) }
    guard new != levels else { return }
    if !isVirtual { try drive(new) }
    note(new, changing: new ^ levels)
  }

  @inline(never) private func drive(_ new: UInt64) throws {
    if forced != nil || isReadBack {
      try writeWithCare(new, mask: new ^ levels)
    } else if let lines {
      try naming(pins) { try lines.write(new ^ inverted, mask: new ^ levels) }
    }
  }

  @inline(__always) private func note(_ new: UInt64, changing changed: UInt64) {
    levels = new
    guard let onlyProbe else { return noteEach(of: changed) }
    if changed != 0 { onlyProbe._withUnsafeGuaranteedRef { $0.note(isOn: new != 0) } }
  }

  @inline(never) private func noteEach(of changed: UInt64) {
    var rest = changed
    while rest != 0, rest.trailingZeroBitCount < probes.count {
      let bit = rest.trailingZeroBitCount
      probes[bit]._withUnsafeGuaranteedRef { $0.note(isOn: levels &>> bit & 1 == 1) }
      rest &= rest &- 1
    }
  }

  @inline(never) private func request(_ first: UInt64) throws {
    var options = OutputOptions()
    options.drive = pins[0].drive
    options.bias = pins[0].bias
    options.safe = safe
    try exclusively { lines = try finder.requestOutputs(pins, levels: (first & ~$0) ^ inverted, options) }
    // What an open drain reads is up to whatever else is on the wire.
    (isRequested, isReadBack) = (true, pins[0].drive == .pushPull && finder.dropsErrors(pins[0]))
    note(first, changing: all)
  }

  /// Writes the safe level of the lines in `mask`, whatever they are believed to be.
  func makeSafe(_ mask: UInt64) throws {
    guard mask != 0 else { return }
    guard isRequested else { return try request(safe.onMask) }
    let new = levels & ~mask | safe.onMask & mask
    try writeWithCare(new, mask: mask)
    note(new, changing: new ^ levels)
  }

  func release() {
    exclusively { _ in lines = nil }
  }

  // MARK: Chips that drop errors

  /// Mends what the chip has lost since the last write.
  func readBack() throws {
    if isReadBack { try writeWithCare(levels, mask: 0) }
  }

  @inline(never) private func writeWithCare(_ new: UInt64, mask: UInt64) throws {
    try exclusively { forced in try naming(pins) { try put(new & ~forced, mask: mask, checking: all) } }
  }

  private func put(_ new: UInt64, mask: UInt64, checking checked: UInt64) throws {
    guard let lines else { return }
    let wanted = new ^ inverted
    if mask != 0 { try lines.write(wanted, mask: mask) }
    var tries = 0
    while isReadBack, case let wrong = try (lines.readBack() ^ wanted) & checked, wrong != 0 {
      tries += 1
      guard tries <= 3 else {
        throw Fault(
          .unavailable, "its chip does not take the level; check the chip's wiring, and that nothing shorts the pin")
      }
      // The kernel skips a level that it believes the chip has. So it is first told the level that the chip does have.
      try lines.write(~wanted, mask: wrong)
      try lines.write(wanted, mask: wrong)
    }
  }

  // MARK: The backstop

  func shareWithBackstop() {
    forced = forced ?? Locked(0)
  }

  /// Switches lines off, and keeps them so until `stopForcing`. The loop finds a failure when it writes the same.
  func forceOff(_ mask: UInt64) {
    forced?.withLock { forced in
      forced |= mask
      try? put(0, mask: mask, checking: mask)
    }
  }

  func isForced(_ mask: UInt64) -> Bool { forced?.withLock { $0 & mask != 0 } ?? false }

  func stopForcing(_ mask: UInt64) {
    forced?.withLock { $0 &= ~mask }
  }

  private func exclusively(_ body: (_ forced: UInt64) throws -> Void) rethrows {
    guard let forced else { return try body(0) }
    try forced.withLock { try body($0) }
  }
}
