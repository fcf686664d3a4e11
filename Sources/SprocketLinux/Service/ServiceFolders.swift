import SprocketCore

/// Where a run keeps its files.
package enum ServiceFolders {
  /// In memory, and emptied once the service has stopped. Nil outside a service.
  package static var runtime: String? { first(in: "RUNTIME_DIRECTORY") }

  /// On disk. Outside a service it is the user's own.
  package static var state: String {
    let home = ThisProcess.environment("HOME").map { "\($0)/.local/state" } ?? "/var/lib"
    return first(in: "STATE_DIRECTORY") ?? "\(ThisProcess.environment("XDG_STATE_HOME") ?? home)/\(ThisProcess.name)"
  }

  /// systemd lists a unit's folders with colons between them.
  private static func first(in variable: String) -> String? {
    ThisProcess.environment(variable)?.split(separator: ":").first.map(String.init)
  }
}
