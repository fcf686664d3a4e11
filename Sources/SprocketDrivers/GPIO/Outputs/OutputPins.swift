import SprocketKinds

/// A driver's output pins, up to 64. Levels are logical, and the wiring file's guards apply to every write.
///
/// Pins go off at once. During a render they go on only when every wire has rendered, so that the outputs which one
/// event switches off are off before any goes on.
public final class OutputPins {
  /// The pins that a guard concerns. Most groups have none, and are nothing but the masks below.
  let guarded: [GuardedLine]
  let guardedMask: UInt64
  let requests: [OutputRequest]
  let owner: DriverContext
  /// The bank lets go of its groups when it releases them, which ends this cycle.
  private let bank: OutputBank
  private let all: UInt64
  /// The request of a group that needs only one, whose bits are then the group's own.
  private let onlyRequest: Unmanaged<OutputRequest>?
  /// For each request, the bits of its pins in the group.
  private let bits: [[Int]]

  // Bit n is the nth pin.
  @exclusivity(unchecked) private var asked: UInt64 = 0
  /// What the driver had asked for when the bank last listened.
  @exclusivity(unchecked) private(set) var wanted: UInt64 = 0
  @exclusivity(unchecked) var on: UInt64 = 0
  @exclusivity(unchecked) private(set) var isBlanked: Bool = false
  /// Whether the bank has this group in its list of those with a pin waiting to go on, and which follows it there.
  @exclusivity(unchecked) var isWaiting: Bool = false
  @exclusivity(unchecked) var nextWaiting: Unmanaged<OutputPins>?
  /// False until the first levels of inputs have been reduced, and after the stop.
  @exclusivity(unchecked) var isPassing: Bool = true

  init(pins: [OutputRequest.Member], bank: OutputBank, owner: DriverContext) {
    var bits: [[Int]] = []
    for (bit, pin) in pins.enumerated() {
      let request = bits.firstIndex { pins[$0[0]].canShare(with: pin) } ?? bits.count
      if request == bits.count { bits.append([]) }
      bits[request].append(bit)
    }
    self.bits = bits
    requests = bits.map { OutputRequest($0.map { pins[$0] }, finder: bank.finder) }
    onlyRequest = requests.count == 1 ? .passUnretained(requests[0]) : nil
    let lines = pins.map { bank.guards?.line(named: $0.spec.name) }
    guarded = lines.compactMap { $0 }
    guardedMask = lines.indices.reduce(0) { lines[$1] == nil ? $0 : $0 | 1 << $1 }
    all = ~(.max << pins.count)
    self.bank = bank
    self.owner = owner
    for (request, members) in zip(requests, bits) {
      for (position, bit) in members.enumerated() {
        lines[bit]?.place = .init(group: self, groupMask: 1 << bit, request: request, requestMask: 1 << position)
      }
    }
  }

  /// Switches every pin on or off.
  @inlinable public func set(_ isOn: Bool) throws {
    try set(bits: isOn ? .max : 0)
  }

  /// Sets the pins together. Bit n is the nth pin that was opened.
  public func set(bits: UInt64) throws {
    asked = bits & all
    guard isPassing else { return }
    wanted = asked
    try bank.update(self)
  }

  /// Holds the pins dark for the low part of a modulated signal. To the guards, they are still on.
  public func setBlanked(_ isBlanked: Bool) throws {
    guard isBlanked != self.isBlanked else { return }
    self.isBlanked = isBlanked
    try bank.update(self)
  }

  /// The next guard that has tripped. The driver is marked ready when there is one.
  public func nextTrip() -> GuardTrip? {
    for line in guarded {
      if let trip = line.takeTrip() { return trip }
    }
    return nil
  }

  func resume() {
    (isPassing, wanted) = (true, asked)
  }

  /// Has each request switch off what should be off, or take the levels that it should have.
  /// - Parameter isSafe: Whether the safe state has been written, after which only pins that hold their level change.
  /// - Returns: Whether every request now has those levels.
  @inline(__always) @discardableResult func write(onlyOff: Bool, isSafe: Bool) throws -> Bool {
    guard let onlyRequest else { return try writeEach(onlyOff: onlyOff, isSafe: isSafe) }
    return try onlyRequest._withUnsafeGuaranteedRef {
      try $0.approach(isBlanked ? 0 : on, onlyOff: onlyOff, isSafe: isSafe)
    }
  }

  @inline(never) private func writeEach(onlyOff: Bool, isSafe: Bool) throws -> Bool {
    try requests.indices.reduce(true) { areThere, index in
      try requests[index].approach(levels(ofRequest: index), onlyOff: onlyOff, isSafe: isSafe) && areThere
    }
  }

  /// Makes the first write of each request whose pins are all off.
  func requestThoseThatAreOff() throws {
    for index in requests.indices where levels(ofRequest: index) == 0 { try requests[index].write(0) }
  }

  private func levels(ofRequest index: Int) -> UInt64 {
    isBlanked ? 0 : bits[index].indices.reduce(0) { $0 | (on >> bits[index][$1] & 1) << $1 }
  }

  func close() {
    isPassing = false
    for request in requests { request.release() }
  }
}

extension OutputPins: CustomReflectable {
  public var customMirror: Mirror { Mirror(self, children: ["pins": requests.flatMap(\.pins).map(\.name)]) }
}

extension DriverContext {
  /// Opens output pins that the driver has declared in its claims. Call it from `start`.
  ///
  /// The first level that a pin drives is the one it has after the seed frame has been rendered. It keeps that level
  /// until the first level of every input has been reduced.
  public func openOutputs(_ names: [String]) throws -> OutputPins {
    guard names.count <= UInt64.bitWidth else {
      throw Fault(.other, "a group holds at most 64 outputs, and '\(names[0])' is one of \(names.count); split it")
    }
    guard let pins = try bank().open(names.map { try pin($0, as: "output") }, for: self) else {
      throw Fault(.other, "a driver opened outputs after the start; open them in start(_:)")
    }
    return pins
  }

  func pin(_ name: String, as role: String) throws -> Device<PinSpec> {
    try device(PinSpec.self, named: name, role: role, claimedBy: ".\(role)(\"\(name)\")")
  }

  /// An app with no pins has none, and its drivers may still open an empty list of them.
  func bank() throws -> OutputBank {
    try shared(OutputBank.self) ?? OutputBank(pins: [], finder: LineFinder(gpio: host.gpio))
  }
}
