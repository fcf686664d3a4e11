import SprocketJSON

/// An app that has its settings and has been checked against its wiring file.
package struct PreparedApp {
  package let program: Program
  package let plan: HardwarePlan
  package let file: WiringFile?
  package private(set) var identity: (type: Any.Type, version: String?) = (Never.self, nil)
  /// The app, with its settings. Nil for a bare program.
  package private(set) var app: (any App)?
  /// The `[app]` table.
  package let settings: JSON
  /// Warnings about the file and the wires, ready to print. Empty if there are none.
  package let warnings: String

  /// With no file, the app keeps its settings and every device is a stand-in.
  /// - Parameter makeProgram: Erases the app. The caller does that, so that it is specialised in the app's module.
  package init<A: App>(_ app: A, wiring file: WiringFile?, builtIn: [any DeviceKind.Type], makeProgram: (A) -> Program)
    throws
  {
    let (plain, app) = (app, try app.configured(by: file))
    // The settings decide the claims, and the claims the kinds. So a file with other kinds is read twice.
    try self.init(makeProgram(app), wiring: file, builtIn: builtIn) { _ = try plain.configured(by: $0) }
    identity = (A.self, A.version.isEmpty ? nil : A.version)
    self.app = app
  }

  /// For a program that has no settings.
  package init(
    _ program: Program, wiring given: WiringFile?, builtIn: [any DeviceKind.Type],
    afterRereading checkSettings: (WiringFile) throws -> Void = { _ in }
  ) throws {
    self.program = program
    try program.check()
    let (claims, kinds) = (program.claims, builtIn.adding(kindsOf: program.claims))
    try Self.check(claims, of: kinds)
    if let given, given.kinds.count < kinds.count {
      file = given.reread(kinds: kinds)
      try file.map(checkSettings)
    } else {
      file = given
    }
    file?.check(against: claims)
    settings = file?.settings.map(RecordedSettings.json) ?? .object([])
    warnings = ([file?.report.text ?? ""] + program.wires.compactMap(\.warning)).filter { !$0.isEmpty }
      .joined(separator: "\n")
    if file?.report.hasErrors == true { throw Fault(.configuration, warnings) }
    plan = file?.plan ?? HardwarePlan(standingInFor: claims, kinds: kinds)
  }

  /// Every device that the app uses.
  package var uses: [HardwarePlan.Use] { plan.uses(for: program.claims) }

  private static func check(_ claims: [Claim], of kinds: [any DeviceKind.Type]) throws {
    var sections: Set<String> = ["format", "board", "on", "app"]
    for kind in kinds where !sections.insert(kind.section.folded).inserted {
      throw Fault(.configuration, "the section \(kind.section.quoted) of \(kind) is taken; give that kind another")
    }
    // Scripts, benches and recordings know a level, or traffic, by its name alone.
    var seen: [String: any DeviceKind.Type] = [:]
    for claim in claims {
      guard let kind = kinds.first(where: { $0.section == claim.section }) else { continue }
      let name = claim.name.lowercased().quoted
      guard let other = seen.updateValue(kind, forKey: "\(kind.hasLevel) \(name)") else { continue }
      throw Fault(
        .configuration,
        other == kind
          ? "the app's wiring uses \(kind.noun) \(name) twice; give each pin and port to one wire"
          : "the app's wiring has \(name) in both [\(other.section)] and [\(kind.section)]; rename one of them")
    }
  }
}
