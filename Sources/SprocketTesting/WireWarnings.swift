import SprocketCore

/// Prints the warnings that an app would give at its start about wires that can have no effect.
package enum WireWarnings {
  /// Each is printed once in a process, because a suite or a search makes many benches of one app.
  package static let printed: Locked<Set<String>> = Locked([])

  static func print(of program: Program, file: StaticString, line: UInt) {
    for warning in program.wires.compactMap(\.warning) where printed.withLock({ $0.insert(warning).inserted }) {
      Swift.print("\(file.description.lastPathPart):\(line): \(warning)")
    }
  }
}
