import Glibc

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
    return text.withUTF8 {
      (try? writeAll(UnsafeRawBufferPointer($0)) { Glibc.write(descriptor, $0, $1) }.get()) != nil
    }
  }
}
