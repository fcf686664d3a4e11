import SprocketKinds

/// A kind's way to a chip's model.
package protocol SimulatedTransport {
  /// How long a transfer holds the bus.
  func time(for transfer: PartTransfer) -> Duration
  func carry(_ transfer: PartTransfer) throws
  func perform(_ action: SafeAction)
}

/// A chip's model as a simulation sees it. A line that it is sent names a fault, or a quantity and its value.
package final class SimulatedPart: SimulatedPeer {
  private final class Paced: PartTransport {
    let part: SimulatedPart
    weak var worker: DeviceWorker?

    init(part: SimulatedPart, worker: DeviceWorker) {
      (self.part, self.worker) = (part, worker)
    }

    func open() {}

    func carry(_ transfer: PartTransfer) throws {
      part.chip.now = part.context.poller.now
      worker?.block(for: part.chip.fault == .stuck ? .seconds(1) : part.transport.time(for: transfer))
      if part.chip.fault == .stuck { throw PartFailure.timedOut }
      try part.transport.carry(transfer)
    }
  }

  package let chip: SimulatedChip
  private let transport: any SimulatedTransport
  private let context: SimulationContext
  private var reported: [String] = []
  /// What a test, a script or the panel has set. It overrides the world until it is released.
  private var heldQuantities: [String: Double] = [:]
  private var heldFault: SimulatedChip.Fault?

  init(_ chip: SimulatedChip, behind transport: any SimulatedTransport, _ context: SimulationContext) {
    (self.chip, self.transport, self.context) = (chip, transport, context)
  }

  func transport(pacing worker: DeviceWorker) -> any PartTransport { Paced(part: self, worker: worker) }

  package var isPlugged: Bool {
    get { chip.fault != .unplugged }
    set { if newValue != isPlugged { hold(newValue ? nil : .unplugged) } }
  }

  package var picture: [String] { chip.picture + (chip.fault.map { ["fault: \($0)"] } ?? []) }

  package func perform(_ action: SafeAction) {
    chip.now = context.poller.now
    if chip.fault != .stuck { transport.perform(action) }
    reportChanges()
  }

  /// Tells a script or the panel what the chip now shows, which says more than its bytes would.
  func reportChanges() {
    let lines: [String] = chip.picture
    for (index, line) in lines.enumerated() where reported.dropFirst(index).first != line { context.report(line) }
    reported = lines
  }

  package func send(_ bytes: [UInt8]) {
    for line in String(decoding: bytes, as: UTF8.self).lowercased().split(whereSeparator: \.isNewline) {
      let words: [String] = line.split { $0.isWhitespace || $0 == "=" }.map(String.init)
      guard !words.isEmpty, !apply(words) else { continue }
      let choices: [String] =
        chip.quantities.map { "\($0.name) NUMBER" } + SimulatedChip.Fault.all.map(\.description) + ["reset", "working"]
      context.report("does not know \(line.quoted); send \(choices.alternatives)")
    }
  }

  private func apply(_ words: [String]) -> Bool {
    if words == ["working"] {
      hold(nil)
    } else if words == ["reset"] {
      chip.reset()
    } else if let fault = SimulatedChip.Fault.all.first(where: { words == [$0.description] }) {
      hold(fault)
    } else {
      guard words.count == 2, let quantity = chip.quantities.first(where: { $0.name.lowercased() == words[0] }),
        let value = Double(words[1]), value.isFinite
      else { return false }
      quantity.set(value)
      heldQuantities[quantity.name] = value
    }
    return true
  }

  // MARK: Holding against a world

  package var isHeld: Bool { heldFault != nil || !heldQuantities.isEmpty }

  private func hold(_ fault: SimulatedChip.Fault?) {
    (chip.fault, heldFault) = (fault, fault)
  }

  /// Puts back what a world's step has overwritten.
  package func restoreHolds() {
    if let heldFault, chip.fault != heldFault { chip.fault = heldFault }
    guard !heldQuantities.isEmpty else { return }
    for quantity in chip.quantities { heldQuantities[quantity.name].map(quantity.set) }
  }

  package func release() {
    if heldFault != nil { hold(nil) }
    heldQuantities = [:]
  }
}
