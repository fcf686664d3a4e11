import SprocketKinds

extension PreparedApp {
  /// What `sprocket doctor` finds on this machine for the app's devices.
  func examination() -> Examination {
    Examination.of(plan, kinds: plan.kinds, directions: PinDirections(of: uses.map(\.claim)))
  }

  /// Prints what is in the way, and throws if the app would refuse to start. A version of it may be running meanwhile.
  func examineForUpgrade() throws {
    let used = HardwarePlan(devices: uses.map(\.device))
    let found = Examination.of(
      used, kinds: used.kinds, directions: PinDirections(of: uses.map(\.claim)), replacing: ThisProcess.name)
    StandardStream.output.write(found.findings.filter { $0.verdict == .problem }.map { $0.text() + "\n" }.joined())
    if found.refusesStart { throw Fault(.unavailable, "it would refuse to start on this machine") }
  }
}
