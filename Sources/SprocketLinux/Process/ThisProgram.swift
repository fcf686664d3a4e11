import CCrashGuard
import Glibc
import SprocketCore

/// The file that this process was started from, even if an upgrade has since put another in its place.
package enum ThisProgram {
  private static let path: String = "/proc/self/exe"

  /// Differs between two builds. Nil if there is no /proc.
  package static var identity: String? {
    Paths.status(of: path).map { "\($0.st_ino) \($0.st_size) \($0.st_mtim.tv_sec) \($0.st_mtim.tv_nsec)" }
  }

  /// Runs the program again with no output, waits for it, and kills it if the time runs out. A stop may take that long.
  /// - Returns: Whether it exited with status 0.
  package static func run(_ arguments: [String], withinSeconds seconds: Int) -> Bool {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for stream: Int32 in 0...2 { posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0) }
    let words = ([ThisProcess.name] + arguments).map { strdup($0) } + [nil]
    defer { for word in words { free(word) } }
    var (child, status): (pid_t, Int32) = (0, -1)
    guard posix_spawn(&child, path, &actions, nil, words, environ) == 0 else { return false }

    sprocket_signals_allow(UInt32(2 * seconds))
    let deadline: Instant = .monotonic + .seconds(seconds)
    while systemCall({ waitpid(child, &status, WNOHANG) }) == .success(0) {
      if .monotonic > deadline { systemCall { kill(child, SIGKILL) } }
      sleepThread(for: .milliseconds(5))
    }
    return status == 0
  }
}
