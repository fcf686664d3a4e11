import SprocketKinds

/// GPIO chips that behave as the kernel's do, in the ways that kernels differ too.
package final class SimulatedGPIO: GPIOHardware {
  package struct Behaviour: Sendable {
    /// True for libgpiod 2, whose queue drops its oldest edges and numbers them. 1.6 silently drops the newest.
    package var numbersEdges: Bool
    /// True for a Raspberry Pi, where a released output keeps driving. On a BeagleBone it floats.
    package var keepsLevelAtRelease: Bool

    package init(numbersEdges: Bool = true, keepsLevelAtRelease: Bool = true) {
      self.numbersEdges = numbersEdges
      self.keepsLevelAtRelease = keepsLevelAtRelease
    }
  }

  private let poller: SimulatedPoller
  package var behaviour: Behaviour
  private var present: [SimulatedGPIOChip] = []
  private var chipsAdded: Int = 0

  package init(poller: SimulatedPoller, behaviour: Behaviour = Behaviour()) {
    self.poller = poller
    self.behaviour = behaviour
  }

  @discardableResult package func addChip(label: String, parent: String? = nil, lineCount: Int) -> SimulatedGPIOChip {
    let info = ChipInfo(path: "/dev/gpiochip\(chipsAdded)", label: label, parent: parent, lineCount: lineCount)
    let chip = SimulatedGPIOChip(info: info, poller: poller)
    present.append(chip)
    chipsAdded += 1
    return chip
  }

  package func chip(labelled label: String) -> SimulatedGPIOChip? {
    present.first { $0.info.label.isSameName(as: label) && !$0.isRemoved }
  }

  package func chips() -> (found: [ChipInfo], unreadable: [Fault]) {
    (present.filter { !$0.isRemoved }.map(\.info), [])
  }

  package func holder(of offset: Int, on chip: ChipInfo) throws -> String? {
    try find(chip).line(offset).holder
  }

  package func isOutput(_ offset: Int, on chip: ChipInfo) throws -> Bool {
    try find(chip).line(offset).written != nil
  }

  package func requestInput(_ offset: Int, on chip: ChipInfo, _ options: InputOptions) throws -> any InputLine {
    let claim = try LineClaim(chip: find(chip), offsets: [offset], behaviour: behaviour)
    return SimulatedInput(claim: claim, options: options, isNumbered: behaviour.numbersEdges, poller: poller)
  }

  package func requestOutputs(_ offsets: [Int], on chip: ChipInfo, levels: UInt64, _ options: OutputOptions) throws
    -> any OutputLines
  {
    let outputs = SimulatedOutputs(
      claim: try LineClaim(chip: find(chip), offsets: offsets, behaviour: behaviour), options: options)
    try outputs.write(levels, mask: .max)
    return outputs
  }

  private func find(_ info: ChipInfo) throws -> SimulatedGPIOChip {
    guard let chip = present.first(where: { $0.info == info }), !chip.isRemoved else { throw SimulatedGPIOChip.gone }
    return chip
  }
}

package final class SimulatedGPIOChip {
  static var gone: Fault { Fault(.unavailable, "its chip has gone; reconnect it and start again") }

  package var info: ChipInfo
  /// How many of the next writes are lost on the way to the chip, with no error.
  package var writesToDrop: Int = 0
  /// How many of the next writes fail.
  package var writesToFail: Int = 0
  private let poller: SimulatedPoller
  private var lines: [Int: SimulatedLine] = [:]

  /// Set it to unplug the chip.
  package var isRemoved: Bool = false

  init(info: ChipInfo, poller: SimulatedPoller) {
    self.info = info
    self.poller = poller
  }

  package func line(_ offset: Int) -> SimulatedLine {
    let line = lines[offset] ?? SimulatedLine(poller: poller)
    lines[offset] = line
    return line
  }
}

/// Holds lines for as long as it lives.
private final class LineClaim {
  let chip: SimulatedGPIOChip
  let lines: [SimulatedLine]
  private let keepsLevel: Bool

  init(chip: SimulatedGPIOChip, offsets: [Int], behaviour: SimulatedGPIO.Behaviour) throws {
    let lines = offsets.map(chip.line)
    guard lines.allSatisfy({ $0.holder == nil }) else { throw Fault(.unavailable, "something else has just taken it") }
    self.chip = chip
    self.lines = lines
    keepsLevel = behaviour.keepsLevelAtRelease
    for line in lines { line.holder = "sprocket" }
  }

  deinit {
    for line in lines { line.release(keepingLevel: keepsLevel) }
  }

  func checkChip() throws {
    if chip.isRemoved { throw SimulatedGPIOChip.gone }
  }
}

private final class SimulatedInput: InputLine {
  private let claim: LineClaim
  private let queue: SimulatedEdgeQueue
  private let file: SimulatedDescriptor
  let silentQueueDepth: Int?

  init(claim: LineClaim, options: InputOptions, isNumbered: Bool, poller: SimulatedPoller) {
    let queue = SimulatedEdgeQueue(options: options, isNumbered: isNumbered)
    self.claim = claim
    self.queue = queue
    silentQueueDepth = isNumbered ? nil : queue.depth
    file = SimulatedDescriptor(on: poller) { claim.chip.isRemoved ? .hangUp : queue.edges.isEmpty ? [] : .reading }
    claim.lines[0].becomeInput(bias: options.bias, queue: queue)
  }

  var descriptor: Int32 { file.raw }

  func isHigh() throws -> Bool {
    try claim.checkChip()
    return claim.lines[0].isHigh
  }

  func readEdges(into buffer: UnsafeMutableBufferPointer<RawEdge>) throws -> Int {
    try claim.checkChip()
    return queue.read(into: buffer)
  }
}

private final class SimulatedOutputs: OutputLines {
  private let claim: LineClaim
  private let options: OutputOptions
  /// The levels that the kernel believes the chip has.
  private var believed: UInt64?

  init(claim: LineClaim, options: OutputOptions) {
    self.claim = claim
    self.options = options
  }

  /// One line after another, as most chips do it.
  func write(_ levels: UInt64, mask: UInt64) throws {
    try claim.checkChip()
    guard claim.chip.writesToFail == 0 else {
      claim.chip.writesToFail -= 1
      throw Fault(.other, "the chip failed: input/output error")
    }
    // The driver of such a chip never writes a level twice.
    let mask = claim.chip.info.dropsErrors ? mask & (believed.map { $0 ^ levels } ?? .max) : mask
    believed = (believed ?? 0) & ~mask | levels & mask
    guard claim.chip.writesToDrop == 0 else {
      claim.chip.writesToDrop -= 1
      return
    }
    for (bit, line) in claim.lines.enumerated() where mask >> bit & 1 == 1 {
      line.write(levels >> bit & 1 == 1, options)
    }
  }

  func readBack() throws -> UInt64 {
    try claim.checkChip()
    return claim.lines.enumerated().reduce(0) { $1.element.isHigh ? $0 | 1 << $1.offset : $0 }
  }
}
