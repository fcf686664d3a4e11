import CCrashGuard
import Glibc
import SprocketCore

/// This process: its environment, its standard streams, its crash handler and its end.
package enum ThisProcess {
  package static var name: String {
    CommandLine.arguments.first?.split(separator: "/").last.map(String.init) ?? "sprocket"
  }

  /// Nil if the variable is unset or empty.
  package static func environment(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  /// Installs the crash handler, and lets it run on this thread even after a stack overflow.
  package static func guardAgainstCrashes() throws {
    sprocket_guard_install()
    try systemCall { sprocket_guard_protect_thread() }.orFault("set up a stack for the crash handler")
  }

  package static func exit(_ status: Int32) -> Never {
    Glibc.exit(status)
  }
}

/// Standard output or standard error, unbuffered.
package struct StandardStream: Sendable {
  package static let output: StandardStream = StandardStream(descriptor: STDOUT_FILENO)
  package static let error: StandardStream = StandardStream(descriptor: STDERR_FILENO)

  let descriptor: Int32

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  /// Whether to use colour: only on a terminal, and not against the user's wish.
  package var showsColour: Bool {
    isTerminal && ThisProcess.environment("NO_COLOR") == nil && ThisProcess.environment("TERM") != "dumb"
  }

  /// Whether a line of up to `PIPE_BUF` bytes could be written without waiting.
  package var hasRoom: Bool {
    var request = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
    return systemCall { poll(&request, 1, 0) } == .success(1)
  }

  /// Returns false if nobody is reading any more.
  @discardableResult package func write(_ text: String) -> Bool {
    var text = text
    return text.withUTF8 { bytes in
      var rest = bytes
      while !rest.isEmpty {
        guard case .success(let count) = systemCall({ Glibc.write(descriptor, rest.baseAddress, rest.count) }) else {
          return false
        }
        rest = UnsafeBufferPointer(rebasing: rest[count...])
      }
      return true
    }
  }
}
