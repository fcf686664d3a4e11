import SprocketJSON
import SprocketKinds

/// What `APP --describe` prints. It is how the tool learns of kinds that it does not know.
package struct AppDescription: Codable {
  package struct Device: Codable {
    /// Its section of the wiring file.
    package let kind: String
    package let name: String
    package let role: String
    package let summary: String
  }

  private(set) var format: Int = 1
  let app: String
  let appVersion: String?
  package let devices: [Device]
  /// What a service needs for the devices of the wiring file.
  package let needs: ServiceNeeds
  /// What `sprocket doctor` prints, if it was asked for.
  package let findings: [Examination.Finding]?

  init(of app: PreparedApp, examines: Bool) {
    (self.app, appVersion) = (ThisProcess.name, app.identity.version)
    devices = app.uses.map { claim, device in
      Device(kind: claim.section, name: claim.name, role: claim.role, summary: device.summary(on: app.file?.board))
    }
    needs = app.file?.needs ?? ServiceNeeds()
    findings = examines ? app.examination().findings : nil
  }

  /// The description with the app's controls, which the tool has no need to read back.
  static func json(of app: PreparedApp, examines: Bool) throws -> JSON {
    let members: [JSON.Member] = try JSON(encoding: AppDescription(of: app, examines: examines)).members ?? []
    return .object(
      members + [JSON.Member("controls", .array(app.program.controls.map { ControlReport(spec: $0).json }))])
  }
}
