import SprocketCore

/// A plan joined to hardware: where drivers get the pins and ports that they ask for by name.
package final class Board: Devices {
  package let hardware: Hardware
  let lines: LineFinder
  package let probes: Probes
  private let plan: HardwarePlan
  private let claims: [Claim]
  @exclusivity(unchecked) private(set) var outputs: OutputBank?
  /// The names that stored state is kept under, in lower case.
  var storedNames: Set<String> = []

  package init(plan: HardwarePlan, claims: [Claim], hardware: Hardware) {
    self.plan = plan
    self.claims = claims
    self.hardware = hardware
    lines = LineFinder(gpio: hardware.gpio)
    probes = Probes(for: claims)
  }

  /// Looks at every pin before any is claimed. Otherwise a service that cannot start would pulse the outputs it did
  /// get, at every retry.
  package func start(_ context: DriverContext) throws {
    var problems: [String] = []
    for claim in claims where claim.kind != .port {
      do { try lines.checkIsFree(try pin(claim)) } catch { problems.append(Fault(error).description) }
    }
    guard problems.isEmpty else { throw Fault(.unavailable, problems.joined(separator: "\n")) }
    let outputs = OutputBank(lines: lines, probes: probes, declared: try claims.filter { $0.kind == .output }.map(pin))
    try context.startCommitter(outputs) { try outputs.commit($0) }
    self.outputs = outputs
  }

  package func makeSafe() throws { try outputs?.makeSafe() }

  package func close() {
    outputs?.release()
    outputs = nil
  }

  func pin(_ claim: Claim) throws -> PinSpec {
    guard let spec = plan.pin(named: claim.name) else {
      throw Fault(.configuration, "the wiring file has no [pins.\(claim.name)]; add it")
    }
    return spec
  }

  func port(_ claim: Claim) throws -> PortSpec {
    guard let spec = plan.port(named: claim.name) else {
      throw Fault(.configuration, "the wiring file has no [ports.\(claim.name)]; add it")
    }
    return spec
  }
}

extension DriverContext {
  func board() throws -> Board {
    guard let board = devices as? Board else {
      throw Fault(.other, "this loop has no hardware; this driver needs an app or a test bench")
    }
    return board
  }
}
