import SprocketKinds

/// A simulated line under the app's name for it, and in logical levels.
package final class SimulatedPin: SimulatedLevel {
  package let line: SimulatedLine
  package let settlingTime: Duration
  /// The guards that have overruled the app on this pin.
  package internal(set) var trips: Set<GuardTrip> = []
  private let isActiveLow: Bool
  private let isInput: Bool

  init(_ spec: PinSpec, at address: LineAddress, _ context: SimulationContext) {
    let gpio = context.host.gpio as! SimulatedGPIO
    let chip = gpio.chip(labelled: address.chip) ?? gpio.addChip(label: address.chip, lineCount: .max)
    line = chip.line(address.offset)
    (settlingTime, isActiveLow, isInput) = (spec.settlingTime, spec.isActiveLow, context.claim.isInput)
    if isInput { line.drive(high: isActiveLow) }
    var last: Bool?

    line.onWrite = { [report = context.report] isHigh in
      if isHigh != last { report(isOn: isHigh != spec.isActiveLow) }
      last = isHigh
    }
  }

  /// An output that nothing drives is off.
  package var isOn: Bool { (isInput ? line.isHigh : line.written ?? isActiveLow) != isActiveLow }

  package func set(isOn: Bool) {
    line.drive(high: isOn != isActiveLow)
  }
}
