/// A plan joined to a host: where drivers get the devices that they ask for by name.
package final class Board: Devices {
  private struct Entry {
    let spec: any DeviceKind
    let simulated: (any SimulatedDevice)?
    let probe: DeviceProbe
    var latch: SafeLatch = SafeLatch()
  }

  package let host: DeviceHost
  /// In the order of the claims.
  package let probes: [DeviceProbe]
  private var entries: [Entry]
  private let indices: [String: Int]
  private(set) var shared: [any SharedHardware] = []
  private var safety: [ArmedActions] = []
  private var log: Log?

  /// - Parameter simulated: The stand-in for each use, if there are any.
  package init(uses: [HardwarePlan.Use], host: DeviceHost, simulated: [any SimulatedDevice]? = nil) {
    self.host = host
    entries = uses.enumerated().map { index, use in
      let probe = DeviceProbe(index: index, claim: use.claim, hasLevel: type(of: use.device).hasLevel)
      return Entry(spec: use.device, simulated: simulated?[index], probe: probe)
    }
    probes = entries.map(\.probe)
    indices = Dictionary(uses.enumerated().map { ($1.claim.key, $0) }) { first, _ in first }
  }

  package func start(_ context: DriverContext) throws {
    func start<Kind: DeviceKind>(_ kind: Kind.Type) throws -> (any SharedHardware)? {
      try kind.start(entries.compactMap { device(kind, of: $0) }, context)
    }
    log = context.log
    for kind in entries.map({ type(of: $0.spec) }).unique {
      if let hardware = try start(kind) { shared.append(hardware) }
    }
    for entry in entries {
      let plan = try DeviceActions(of: (entry.probe.claim, entry.spec), on: host)
      if !plan.actions.isEmpty { safety.append(try ArmedActions(plan, latch: entry.latch, simulated: entry.simulated)) }
    }
  }

  /// One that fails does not keep the others from being made safe.
  package func makeSafe() throws {
    let results = shared.map { hardware in Result { try hardware.makeSafe() } }
    for actions in safety { actions.begin() }
    for result in results { try result.get() }
  }

  package func close() {
    let limit = Instant.monotonic + ArmedActions.patience
    for problem in safety.flatMap({ $0.finish(by: limit) }) { log?.error(problem) }
    for hardware in shared { hardware.close() }
    (shared, safety) = ([], [])
  }

  /// Makes a board that was closed ready for another start, as after a simulated power cut.
  package func reopen() {
    for index in entries.indices { entries[index].latch = SafeLatch() }
    for probe in probes { probe.note(state: nil) }
  }

  func device<Kind: DeviceKind>(_ kind: Kind.Type, for claim: Claim) -> Device<Kind>? {
    indices[claim.key].flatMap { device(kind, of: entries[$0]) }
  }

  private func device<Kind: DeviceKind>(_: Kind.Type, of entry: Entry) -> Device<Kind>? {
    guard let spec = entry.spec as? Kind else { return nil }
    return Device(
      spec: spec, claim: entry.probe.claim, simulated: entry.simulated.flatMap { $0 as? Kind.Simulated },
      probe: entry.probe, latch: entry.latch)
  }
}
