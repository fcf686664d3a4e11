import SprocketLinux

/// Prints an error that ends the process, and returns the exit status.
package func report(_ error: any Error) -> Int32 {
  let fault = Fault(error)
  // Diagnostics of a file start with its name, as an editor expects.
  let prefix = fault.kind == .configuration ? "" : "\(ThisProcess.name): "
  let lines = fault.description.split(separator: "\n").map { "\(prefix)\($0.printable)\n" }
  let hint = fault.kind == .usage ? "Try '\(ThisProcess.name) --help'.\n" : ""
  StandardStream.error.write(lines.joined() + hint)
  return fault.kind.exitStatus
}

extension Log {
  static func standardError(threshold: Level) -> Log {
    Log(threshold: threshold) { StandardStream.error.write("\($0): \($1)\n") }
  }
}
