import SprocketBoards
import SprocketLinux

/// The safe levels of the outputs that a service is running with, kept in its runtime folder for `--safe-state`.
/// The wiring file may have been broken or changed by the time they are needed.
enum SavedLevels {
  private static var path: String? { ServiceFolders.runtime.map { "\($0)/\(ThisProcess.name).safe-state.toml" } }

  static func save(_ outputs: [PinSpec]) throws {
    guard let path else { return }
    do {
      try File(replacing: path + ".new").write(Array(SafeState.wiringFile(for: outputs).utf8))
      try Paths.rename(path + ".new", to: path)
    } catch {
      throw Fault(.other, "cannot write \(path), so --safe-state would depend on the wiring file: \(error)")
    }
  }

  /// Nil if there are none that can be used.
  static func load() -> [PinSpec]? {
    guard let path, let source = try? SourceFile(reading: path, faultKind: .other) else { return nil }
    let file = WiringFile(source)
    return file.report.hasErrors ? nil : file.plan.pins
  }
}
