// What can be wrong with a file whose tables are each right.
extension WiringFile {
  private typealias User = (device: any DeviceKind, table: WiringTable, resource: Resource)

  /// Adds to the report whatever keeps the file from serving these claims.
  package func check(against claims: [Claim]) {
    guard settings != nil else { return }
    let claims = plan.completing(claims)
    for kind in kinds { compare(kind, with: claims.filter { $0.section == kind.section }) }
    checkKinds(claims: claims)
  }

  func checkKinds(claims: [Claim]?) {
    func check<Kind: DeviceKind>(_ kind: Kind.Type) {
      let devices = tables.compactMap { device, table in (device as? Kind).map { ($0, table) } }
      let claims = claims?.filter { $0.section == kind.section }
      if !devices.isEmpty {
        kind.check(WiringSection(devices: devices, board: board, claims: claims, isTrial: isTrial))
      }
    }
    for kind in kinds { check(kind) }
  }

  func checkResources() {
    var first: [String: User] = [:]
    for (device, table) in tables {
      for resource in device.resources(on: board) {
        guard let other = first[resource.title] else {
          first[resource.title] = (device, table, resource)
          continue
        }
        if resource.bus == nil || resource.bus != other.resource.bus { reportSharing((device, table, resource), other) }
      }
    }
  }

  private func reportSharing(_ later: User, _ earlier: User) {
    let title = later.resource.line.map { board?.pin(at: $0)?.title ?? $0.description } ?? later.resource.title
    // Report the error at the device that is easier to move: a plain pin, and not the pin of a bus.
    let (mover, keeper) = later.resource.use != nil && earlier.resource.use == nil ? (earlier, later) : (later, earlier)
    let (name, line) = (keeper.device.name.quoted, keeper.table.owner.keyPlace.line)
    guard let use = keeper.resource.use else {
      return mover.table.error(
        "\(mover.device.name.quoted) and \(name) on line \(line) are both \(title)",
        fix: "give each its own \(mover.resource.noun)")
    }
    let noun = type(of: keeper.device).noun
    let fix = "use another pin; claiming this one cuts the \(noun) off"
    if mover.resource.isCertain, keeper.resource.isCertain {
      mover.table.error(
        "\(mover.device.name.quoted) takes \(title), which is \(use) of \(noun) \(name) on line \(line)", fix: fix)
    } else {
      mover.table.warning("\(title) is also \(use) of \(noun) \(name)", fix: fix)
    }
  }

  private func compare(_ kind: any DeviceKind.Type, with claims: [Claim]) {
    let given = tables.filter { type(of: $0.device) == kind }.map { (name: $0.device.name, table: $0.table) }
    let wanted = Set(claims.map { $0.name.lowercased() })
    let present = Set(given.map { $0.name.lowercased() })
    let unused = given.filter { !wanted.contains($0.name.lowercased()) }
    for claim in claims where !present.contains(claim.name.lowercased()) {
      let guess = claim.name.nearest(in: unused.map(\.name))
      // An optional device may be missing. But if the file has an unused table of its kind, the name is probably
      // misspelt.
      if kind.isOptional, unused.isEmpty { continue }
      report.error(
        at: unused.first { $0.name == guess }?.table.owner.keyPlace,
        "the app needs \(claim.role) \(claim.name.quoted), which is not here",
        fix: guess.map { "did you mean \(claim.name.quoted) instead of \($0.quoted)?" }
          ?? "add [\(kind.section).\(claim.name)] with, for example, \(kind.example)")
    }
    for (name, table) in unused {
      table.warning("the app never uses \(name.quoted)", fix: "remove it, or check its spelling")
    }
  }
}
