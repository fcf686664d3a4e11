import SprocketCore

/// Output pins that the kernel can set with one call: the same chip, drive and bias. Bit n is `pins[n]`.
final class OutputRequest {
  let pins: [PinSpec]
  let safe: SafeLevels
  private let finder: LineFinder
  private let probes: Probes
  private let probeIndices: [Int]
  private let inverted: UInt64
  @exclusivity(unchecked) private var lines: (any OutputLines)?

  /// The lines are requested by the first write, so that its levels are the first they ever drive.
  @exclusivity(unchecked) private(set) var isRequested: Bool = false
  /// The logical levels last written.
  @exclusivity(unchecked) private(set) var levels: UInt64 = 0

  init(pins: [PinSpec], finder: LineFinder, probes: Probes) {
    func mask(_ isIncluded: (PinSpec) -> Bool) -> UInt64 {
      pins.indices.reduce(0) { isIncluded(pins[$1]) ? $0 | 1 << $1 : $0 }
    }
    self.pins = pins
    self.finder = finder
    self.probes = probes
    probeIndices = pins.map(probes.index)
    inverted = mask(\.isActiveLow)
    var safe = SafeLevels()
    safe.offMask = mask { $0.safe == .off }
    safe.onMask = mask { $0.safe == .on }
    safe.levels = safe.onMask ^ inverted
    self.safe = safe
  }

  static func canShare(_ first: PinSpec, _ second: PinSpec) -> Bool {
    first.line?.chip == second.line?.chip && first.drive == second.drive && first.bias == second.bias
      && (first.safe == .hold) == (second.safe == .hold)
  }

  @inline(__always) func write(_ new: UInt64) throws {
    if new != levels || !isRequested { try change(to: new) }
  }

  private func change(to new: UInt64) throws {
    guard isRequested else { return try request(new) }
    if let lines { try naming(pins) { try lines.write(new ^ inverted, mask: new ^ levels) } }
    note(new, changing: new ^ levels)
  }

  @inline(__always) private func note(_ new: UInt64, changing changed: UInt64) {
    levels = new
    var rest = changed
    while rest != 0 {
      probes.note(pin: probeIndices[rest.trailingZeroBitCount], isOn: new &>> rest.trailingZeroBitCount & 1 == 1)
      rest &= rest &- 1
    }
  }

  @inline(never) private func request(_ first: UInt64) throws {
    var options = OutputOptions()
    options.drive = pins[0].drive
    options.bias = pins[0].bias
    options.safe = safe
    lines = try finder.requestOutputs(pins, levels: first ^ inverted, options)
    isRequested = true
    note(first, changing: ~(.max << pins.count))
  }

  /// Pins that hold their level never share a request with others.
  var holdsLevel: Bool { safe.offMask | safe.onMask == 0 }

  /// Writes the safe level of the lines in `mask`, whatever they are believed to be.
  func makeSafe(_ mask: UInt64) throws {
    guard mask != 0 else { return }
    guard isRequested else { return try request(safe.onMask) }
    try naming(pins) { try lines?.write(safe.levels, mask: mask) }
    let new = levels & ~mask | safe.onMask & mask
    note(new, changing: new ^ levels)
  }

  func release() {
    lines = nil
  }
}
