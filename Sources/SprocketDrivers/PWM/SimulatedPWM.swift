import SprocketKinds

extension HardwarePWM {
  /// A channel in a simulation. The model of a part on a ``PWMDevice`` is a subclass.
  open class Simulated: SimulatedChip {
    /// The part of each period that the output is on.
    public fileprivate(set) var duty: Double = 0
    /// The time from one pulse to the next.
    public fileprivate(set) var period: Duration = .zero

    open override func reset() { duty = 0 }

    open override var picture: [String] { ["duty \((duty * 1000).rounded() / 10)%"] }
  }
}

struct SimulatedPWM: SimulatedTransport {
  private let spec: PWMSpec
  private let chip: SimulatedChip

  init(_ spec: PWMSpec, chip: SimulatedChip) {
    (self.spec, self.chip) = (spec, chip)
    (chip as? HardwarePWM.Simulated)?.period = .nanoseconds(spec.period)
  }

  func time(for transfer: PartTransfer) -> Duration { .zero }

  func carry(_ transfer: PartTransfer) throws {
    guard chip.fault != .unplugged else { throw PartFailure.unavailable.because("its chip has gone; plug it in") }
    if transfer.count > 0 {
      guard let channel = chip as? HardwarePWM.Simulated, channel.duty != transfer.value else { return }
      throw PWMSpec.wasChanged
    }
    transfer.send(line: spec.nanoseconds(for: transfer.value))
    set(transfer.value)
  }

  func perform(_ action: SafeAction) {
    if chip.fault != .unplugged { set(spec.safeDuty) }
  }

  private func set(_ duty: Double) {
    (chip as? HardwarePWM.Simulated)?.duty = duty
  }
}
