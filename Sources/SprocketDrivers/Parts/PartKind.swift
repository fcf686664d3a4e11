import SprocketKinds

/// What a part's claim tells its kind.
struct PartDetail: @unchecked Sendable {
  let safeWrites: [[UInt8]]
  /// It is called only while a simulation is being made.
  let simulate: () -> SimulatedChip
}

/// A kind whose devices are driven by parts. Each gives a Linux transport and a simulated one, and shares the rest.
package protocol PartKind: DeviceKind where Simulated == SimulatedPart {
  /// Devices with the same bus share a thread. Nil for one that is connected to nothing.
  var busName: String? { get }
  /// Whether the part's writes could undo the device's safe actions.
  func drivesLoad(for claim: Claim) -> Bool

  func linuxTransport(for claim: Claim) throws -> any PartTransport
  func simulatedTransport(to chip: SimulatedChip) -> any SimulatedTransport
}

extension PartKind {
  package func drivesLoad(for claim: Claim) -> Bool { !claim.safeWrites.isEmpty }

  package mutating func simulate(_ context: SimulationContext) -> SimulatedPart {
    let chip: SimulatedChip = (context.claim.detail as? PartDetail)?.simulate() ?? SimulatedChip()
    return SimulatedPart(chip, behind: simulatedTransport(to: chip), context)
  }

  package static func start(_ devices: [Device<Self>], _ context: DriverContext) -> (any SharedHardware)? {
    BusWorkers<Self>()
  }

  /// The fault that ends a run in which a load's controller cannot be found.
  func refusalToStart(_ error: any Error) -> Fault {
    Fault(.unavailable, "\(Self.noun) '\(name)': \(ExplainedFailure(error).explanation)")
  }

  static func claim(_ name: String, for part: some Part) -> Claim {
    Claim(Self.self, name, detail: PartDetail(safeWrites: part.safeWrites, simulate: part.simulate))
  }

  static func link(_ name: String, task: PartTask, _ context: DriverContext) throws -> (link: PartLink, spec: Self) {
    let device: Device<Self> = try context.device(Self.self, named: name)
    let worker: DeviceWorker =
      try context.shared(BusWorkers<Self>.self)?.worker(for: device.spec.busName, context) ?? DeviceWorker(context)
    let transport: any PartTransport =
      try device.simulated?.transport(pacing: worker) ?? device.spec.linuxTransport(for: device.claim)
    let latch: SafeLatch? = device.spec.drivesLoad(for: device.claim) ? device.latch : nil
    task.probe = device.probe
    task.afterShowing = device.simulated?.reportChanges
    return (PartLink(transport, on: worker, latch: latch, task: task), device.spec)
  }
}

extension Claim {
  var safeWrites: [[UInt8]] { (detail as? PartDetail)?.safeWrites.filter { !$0.isEmpty } ?? [] }
}

/// A thread for each bus, so that one that is stuck delays only its own devices.
private final class BusWorkers<Kind>: SharedHardware {
  private var workers: [String: DeviceWorker] = [:]

  func worker(for bus: String?, _ context: DriverContext) throws -> DeviceWorker {
    guard let bus else { return try DeviceWorker(context) }
    let worker: DeviceWorker = try workers[bus] ?? DeviceWorker(context)
    workers[bus] = worker
    return worker
  }

  func makeSafe() {}

  /// It does not wait for them, since a stuck bus would hold up the stop.
  func close() { workers = [:] }
}
