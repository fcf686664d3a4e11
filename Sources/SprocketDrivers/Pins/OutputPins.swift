import SprocketCore

/// A driver's output pins, up to 64. Levels are logical, and the wiring file's guards apply to every write.
///
/// Pins go off at once. During a render they go on only when every wire has rendered, so that the outputs which one
/// event switches off are off before any goes on.
public final class OutputPins {
  /// The pins that have an interlock or a time limit. Most groups have none, and are nothing but the masks below.
  let guarded: [GuardedLine]
  let guardedMask: UInt64
  let requests: [OutputRequest]
  let owner: DriverContext
  /// The bank lets go of its groups when it releases them, which ends this cycle.
  private let bank: OutputBank
  private let all: UInt64
  /// The request of a group that needs only one, whose bits are then the group's own.
  private let onlyRequest: OutputRequest?
  /// For each request, the bits of its pins in the group.
  private let bits: [[Int]]

  // Bit n is the nth pin.
  @exclusivity(unchecked) private(set) var wanted: UInt64 = 0
  /// Those that a time limit switched off, until the driver has asked for off too.
  @exclusivity(unchecked) var lockedOut: UInt64 = 0
  @exclusivity(unchecked) var on: UInt64 = 0
  @exclusivity(unchecked) private(set) var isBlanked: Bool = false
  /// Whether the bank has this group in its list of those with a pin waiting to go on.
  @exclusivity(unchecked) var isWaiting: Bool = false
  @exclusivity(unchecked) private var isOpen: Bool = true

  init(specs: [PinSpec], finder: LineFinder, probes: Probes, bank: OutputBank, owner: DriverContext) {
    var bits: [[Int]] = []
    for (bit, spec) in specs.enumerated() {
      let request = bits.firstIndex { OutputRequest.canShare(specs[$0[0]], spec) } ?? bits.count
      if request == bits.count { bits.append([]) }
      bits[request].append(bit)
    }
    self.bits = bits
    requests = bits.map { OutputRequest(pins: $0.map { specs[$0] }, finder: finder, probes: probes) }
    onlyRequest = requests.count == 1 ? requests[0] : nil
    guarded = specs.indices.filter { bank.guards(specs[$0]) }.map { GuardedLine(spec: specs[$0], bit: $0) }
    guardedMask = guarded.reduce(0) { $0 | $1.mask }
    all = ~(.max << specs.count)
    self.bank = bank
    self.owner = owner
    for line in guarded { line.group = self }
  }

  /// Switches every pin on or off.
  public func set(_ isOn: Bool) throws {
    try set(bits: isOn ? .max : 0)
  }

  /// Sets the pins together. Bit n is the nth pin that was opened.
  public func set(bits: UInt64) throws {
    guard isOpen else { return }
    wanted = bits & all
    lockedOut &= wanted
    if guardedMask != 0 { for line in guarded where wanted & line.mask == 0 { line.forgetRefusal() } }
    try bank.update(self)
  }

  /// Holds the pins dark for the low part of a modulated signal. To the guards, they are still on.
  public func setBlanked(_ isBlanked: Bool) throws {
    guard isOpen, isBlanked != self.isBlanked else { return }
    self.isBlanked = isBlanked
    try bank.update(self)
  }

  /// The next guard that has tripped. The driver is marked ready when there is one.
  public func nextTrip() -> GuardTrip? {
    for line in guarded {
      if let trip = line.takeTrip() { return trip.on(pin: line.mask.trailingZeroBitCount) }
    }
    return nil
  }

  /// The pins that should be on, guards allowing, and are not.
  var waiting: UInt64 { wanted & ~lockedOut & ~on }

  /// Gives `body` each request, with the levels that it should have.
  @inline(__always) func forEachRequest(_ body: (OutputRequest, _ levels: UInt64) throws -> Void) rethrows {
    if let onlyRequest { return try body(onlyRequest, isBlanked ? 0 : on) }
    for index in requests.indices { try body(requests[index], levels(ofRequest: index)) }
  }

  @inline(never) private func levels(ofRequest index: Int) -> UInt64 {
    isBlanked ? 0 : bits[index].indices.reduce(0) { $0 | (on >> bits[index][$1] & 1) << $1 }
  }

  func close() {
    isOpen = false
    for line in guarded { line.partners = [] }
    for request in requests { request.release() }
  }
}

extension DriverContext {
  /// Opens output pins that the driver has declared in its claims. Call it from `start`.
  ///
  /// The first level that a pin drives is the one it has after the seed frame has been rendered.
  public func openOutputs(_ names: [String]) throws -> OutputPins {
    let board = try board()
    guard names.count <= UInt64.bitWidth else {
      throw Fault(.other, "a group holds at most 64 outputs, and '\(names[0])' is one of \(names.count); split it")
    }
    let specs = try names.map { try board.pin(declared(.output($0))) }
    guard let pins = board.outputs?.open(specs, for: self) else {
      throw Fault(.other, "a driver opened outputs after the start; open them in start(_:)")
    }
    return pins
  }
}
