import SprocketCore

/// A driver's output pins, up to 64. Levels are logical, and the wiring file's guards apply to every write.
///
/// Pins go off at once. During a render they go on only when every wire has rendered, so that the outputs which one
/// event switches off are off before any goes on.
public final class OutputPins {
  let lines: [OutputLine]
  let requests: [OutputRequest]
  let owner: DriverContext
  private unowned let bank: OutputBank
  private var isOpen: Bool = true

  /// Whether the bank has this group in its list of those with a pin waiting to go on.
  var isWaiting: Bool = false
  private(set) var isBlanked: Bool = false

  init(specs: [PinSpec], finder: LineFinder, probes: Probes, bank: OutputBank, owner: DriverContext) {
    var groups: [[PinSpec]] = []
    let places: [(group: Int, bit: Int)] = specs.map { spec in
      let group = groups.firstIndex { OutputRequest.canShare($0[0], spec) } ?? groups.count
      if group == groups.count { groups.append([]) }
      groups[group].append(spec)
      return (group, groups[group].count - 1)
    }
    let requests = groups.map { OutputRequest(pins: $0, finder: finder, probes: probes) }
    lines = zip(specs, places).map { OutputLine(spec: $0, request: requests[$1.group], bit: $1.bit) }
    self.requests = requests
    self.bank = bank
    self.owner = owner
  }

  /// Switches every pin on or off.
  public func set(_ isOn: Bool) throws {
    try set(bits: isOn ? .max : 0)
  }

  /// Sets the pins together. Bit n is the nth pin that was opened.
  public func set(bits: UInt64) throws {
    guard isOpen else { return }
    for index in lines.indices { lines[index].want(bits >> index & 1 == 1) }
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
    for index in lines.indices {
      if let trip = lines[index].takeTrip() { return trip.on(pin: index) }
    }
    return nil
  }

  /// The levels that one of the requests should have.
  func levels(of request: OutputRequest) -> UInt64 {
    guard !isBlanked else { return 0 }
    return lines.reduce(0) { $1.request === request && $1.isOn ? $0 | $1.mask : $0 }
  }

  func close() {
    isOpen = false
    for line in lines { line.partners = [] }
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
