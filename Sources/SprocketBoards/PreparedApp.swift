import SprocketCore
import SprocketDrivers
import SprocketJSON

/// An app that has its settings and has been checked against its wiring file.
package struct PreparedApp {
  package let program: Program
  package let plan: HardwarePlan
  package private(set) var identity: (type: Any.Type, version: String?) = (Never.self, nil)
  /// The `[app]` table.
  package let settings: JSON
  /// Warnings about the file, ready to print. Empty if there are none.
  package let warnings: String

  /// With no file, the app keeps its settings and every pin is virtual.
  /// - Parameter makeProgram: Erases the app. The caller does that, so that it is specialised in the app's module.
  package init<A: App>(_ app: A, wiring file: WiringFile?, makeProgram: (A) -> Program) throws {
    var app = app
    if let settings = file?.settings { app.settings = SettingsDecoder.decode(settings, over: app.settings) }
    try self.init(makeProgram(app), wiring: file)
    identity = (A.self, A.version.isEmpty ? nil : A.version)
  }

  /// For a program that has no settings.
  package init(_ program: Program, wiring file: WiringFile?) throws {
    self.program = program
    try program.check()
    try Self.checkEachIsClaimedOnce(program.claims)
    file?.check(against: program.claims)
    settings = file?.settings.map { RecordedSettings.json(of: $0.value) } ?? .object([])
    warnings = file?.report.text ?? ""
    if file?.report.hasErrors == true { throw Fault(.configuration, warnings) }
    plan = file?.plan ?? HardwarePlan(standingInFor: program.claims)
  }

  private static func checkEachIsClaimedOnce(_ claims: [Claim]) throws {
    var seen: Set<String> = []
    for claim in claims {
      let title = "\(claim.kind == .port ? "port" : "pin") \(claim.name.lowercased().quoted)"
      guard seen.insert(title).inserted else {
        throw Fault(.configuration, "the app's wiring uses \(title) twice; give each pin and port to one wire")
      }
    }
  }
}
