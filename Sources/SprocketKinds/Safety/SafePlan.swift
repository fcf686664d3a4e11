import SprocketJSON

/// All that `--safe-state` does. A service keeps it in its runtime folder, because the wiring file may have been broken
/// or changed by the time it is needed.
package struct SafePlan {
  private static var stem: String? { ServiceFolders.runtime.map { "\($0)/\(ThisProcess.name).safe-state" } }

  private let held: HardwarePlan
  private var actions: [DeviceActions] = []
  private var problems: [String] = []

  package init(of app: PreparedApp, on host: DeviceHost) {
    let uses = app.uses
    held = HardwarePlan(devices: uses.filter { !$0.claim.isInput }.map(\.device))
    for use in uses {
      do { actions.append(try DeviceActions(of: use, on: host)) } catch { problems.append(Fault(error).description) }
    }
    actions.removeAll { $0.actions.isEmpty }
  }

  private init(held: HardwarePlan, actions: [DeviceActions]) {
    (self.held, self.actions) = (held, actions)
  }

  /// Nil if there is none that can be used.
  package static func load(kinds: [any DeviceKind.Type]) -> SafePlan? {
    guard let stem, let source = try? SourceFile(reading: stem + ".toml", faultKind: .other),
      let actions = try? JSON(parsing: SourceFile.bytes(at: stem + ".json", faultKind: .other)).decode(
        [DeviceActions].self)
    else { return nil }
    let file = WiringFile(source, kinds: kinds, on: .none, otherKinds: .refuse())
    return file.report.hasErrors ? nil : SafePlan(held: file.plan, actions: actions)
  }

  package func save() throws {
    func tables<Kind: DeviceKind>(_ kind: Kind.Type) -> String { kind.safeTables(of: held.devices(of: kind)) }
    guard let stem = Self.stem else { return }
    var text = "format = 1\n"
    for kind in held.kinds { text += tables(kind) }
    for (path, bytes) in [(stem + ".json", try JSON(encoding: actions).utf8), (stem + ".toml", Array(text.utf8))] {
      do {
        try File(replacing: path + ".new").write(bytes)
        try Paths.rename(path + ".new", to: path)
      } catch {
        throw Fault(.other, "cannot write \(path), so --safe-state would depend on the wiring file: \(error)")
      }
    }
  }

  /// Does all that can be done, and then throws for the rest.
  package func carryOut(on host: DeviceHost) throws {
    func makeSafe<Kind: DeviceKind>(_ kind: Kind.Type) throws { try kind.makeSafe(held.devices(of: kind), on: host) }
    // Start the actions first, each on its own thread, because a GPIO line that is still busy can delay what follows.
    let running = try actions.map { try ArmedActions($0, latch: SafeLatch(), simulated: nil) }
    for actions in running { actions.begin() }
    var problems = problems
    for kind in held.kinds {
      do { try makeSafe(kind) } catch { problems.append(Fault(error).description) }
    }
    let limit = Instant.monotonic + ArmedActions.patience
    problems += running.flatMap { $0.finish(by: limit) }
    if !problems.isEmpty { throw Fault(.unavailable, problems.joined(separator: "\n")) }
  }
}
