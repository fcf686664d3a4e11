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
  private var indices: [String: Int]
  private(set) var shared: [any SharedHardware] = []
  private var safety: [ArmedActions] = []
  private var log: Log?
  /// In a simulation, the devices that were kept real.
  private var real: Board?
  private var isStartingReal: Bool = false

  /// - Parameter simulated: The stand-in for each use, if there are any.
  package convenience init(uses: [HardwarePlan.Use], host: DeviceHost, simulated: [any SimulatedDevice]? = nil) {
    let entries: [Entry] = uses.enumerated().map { index, use in
      let probe = DeviceProbe(index: index, claim: use.claim, hasLevel: type(of: use.device).hasLevel)
      return Entry(spec: use.device, simulated: simulated?[index], probe: probe)
    }
    self.init(entries, host: host)
  }

  private init(_ entries: [Entry], host: DeviceHost) {
    (self.entries, self.host, probes, indices) = (entries, host, entries.map(\.probe), Self.indices(of: entries))
  }

  private static func indices(of entries: [Entry]) -> [String: Int] {
    Dictionary(entries.enumerated().map { ($1.probe.claim.key, $0) }) { first, _ in first }
  }

  /// Has the drivers of these devices use this machine's own, in the place of their stand-ins.
  package func keepReal(_ uses: [HardwarePlan.Use]) {
    let moved: [Entry] = uses.compactMap { claim, spec in
      indices[claim.key].map { Entry(spec: spec, simulated: nil, probe: entries[$0].probe) }
    }
    real = Board(moved, host: DeviceHost())
    entries.removeAll { entry in moved.contains { $0.probe === entry.probe } }
    indices = Self.indices(of: entries)
  }

  /// The board that has a driver's devices.
  func part(for claims: [Claim]) -> Board {
    guard let real, isStartingReal || claims.contains(where: { real.indices[$0.key] != nil }) else { return self }
    return real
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
    isStartingReal = true
    defer { isStartingReal = false }
    try real?.start(context)
  }

  /// One that fails does not keep the others from being made safe.
  package func makeSafe() throws {
    let results =
      [Result { try real?.makeSafe() ?? () }] + shared.map { hardware in Result { try hardware.makeSafe() } }
    for actions in safety { actions.begin() }
    for result in results { try result.get() }
  }

  package func close() {
    real?.close()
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
