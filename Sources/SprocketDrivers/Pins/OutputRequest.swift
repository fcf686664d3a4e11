import SprocketCore

/// Output pins that the kernel can set with one call: the same chip, drive and bias. Bit n is `pins[n]`.
final class OutputRequest {
  let pins: [PinSpec]
  let safe: SafeLevels
  private let finder: LineFinder
  private let probes: [Probes.PinProbe]
  private let inverted: UInt64
  private var lines: (any OutputLines)?

  /// The lines are requested by the first write, so that its levels are the first they ever drive.
  private(set) var isRequested: Bool = false
  /// The logical levels last written.
  private(set) var levels: UInt64 = 0

  init(pins: [PinSpec], finder: LineFinder, probes: Probes) {
    func mask(_ isIncluded: (PinSpec) -> Bool) -> UInt64 {
      pins.indices.reduce(0) { isIncluded(pins[$1]) ? $0 | 1 << $1 : $0 }
    }
    self.pins = pins
    self.finder = finder
    self.probes = pins.map(probes.probe)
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

  func write(_ new: UInt64) throws {
    guard isRequested else { return try request(new) }
    guard new != levels else { return }
    try naming(pins) { try lines?.write(new ^ inverted, mask: new ^ levels) }
    note(new, changing: new ^ levels)
  }

  private func note(_ new: UInt64, changing changed: UInt64) {
    levels = new
    for bit in probes.indices where changed >> bit & 1 == 1 { probes[bit].note(isOn: new >> bit & 1 == 1) }
  }

  private func request(_ first: UInt64) throws {
    var options = OutputOptions()
    options.drive = pins[0].drive
    options.bias = pins[0].bias
    options.safe = safe
    lines = try finder.requestOutputs(pins, levels: first ^ inverted, options)
    isRequested = true
    note(first, changing: .max)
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
