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
  /// A log that waits for its reader, for a simulation.
  static func standardError(threshold: Level) -> Log {
    Log(threshold: threshold) { StandardStream.error.write("\($0): \($1)\n") }
  }

  /// A log that never waits, because a stalled reader would stop every timer and guard with the outputs as they are.
  /// It drops lines instead, and says how many once it can.
  static func standardErrorWithoutWaiting(threshold: Level) -> Log {
    let dropped = Locked(0)
    return Log(threshold: threshold) { level, message in
      dropped.withLock { count in
        guard StandardStream.error.hasRoom else {
          count += 1
          return
        }
        let notice = count == 0 ? "" : "warning: \(count) log lines were dropped, because nothing was reading them\n"
        // Short enough for a pipe to take whole.
        let text =
          message.utf8.count > 3900 ? String(decoding: message.utf8.prefix(3900), as: UTF8.self) + "…" : message
        StandardStream.error.write("\(notice)\(level): \(text)\n")
        count = 0
      }
    }
  }
}
