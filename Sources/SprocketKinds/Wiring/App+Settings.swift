extension App {
  /// The app with the settings of a file's `[app]` table. Mistakes go to the file's report, and then the defaults
  /// stand, so that the wiring is never read with settings that the app has refused.
  /// - Throws: If the app refuses its own defaults too.
  func configured(by file: WiringFile?) throws -> Self {
    var app = self
    if let table = file?.settings { app.settings = table.settings(over: settings) }
    let failures = app.settingsFailures
    guard !failures.isEmpty else { return app }

    let report = file?.report ?? Report(SourceFile(path: "the settings of \(Self.self)", text: ""))
    for failure in failures {
      let entry = failure.path.reduce(file?.settings) { $0?.isTable == true ? $0?.table(like: "")?[$1] : nil }
      if let entry {
        let _: Void? = entry.reject(failure.fix)
      } else {
        let name = failure.path.map(\.hyphenated).joined(separator: ".").quoted
        report.error(at: nil, "\(name) cannot be left at \(failure.value)", fix: "under [app], \(failure.fix)")
      }
    }
    guard settingsFailures.isEmpty else { throw Fault(.configuration, report.text) }
    return self
  }

  private var settingsFailures: [SettingsCheck<Settings>.Failure] {
    var check = SettingsCheck(of: settings)
    checkSettings(&check)
    return check.failures
  }
}
