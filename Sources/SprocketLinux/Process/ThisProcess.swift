import CCrashGuard
import CLinux
import Glibc
import SprocketCore

/// This process: its environment, its crash handler and its end.
package enum ThisProcess {
  package static var name: String {
    CommandLine.arguments.first?.split(separator: "/").last.map(String.init) ?? "sprocket"
  }

  package static var id: Int32 { getpid() }

  /// The bytes that one of the command line's arguments was made from, even if they are not UTF-8.
  package static func bytes(ofArgument argument: String) -> [UInt8] {
    let raw = CommandLine.arguments.lastIndex(of: argument).flatMap { CommandLine.unsafeArgv[$0] }
    return raw.map { Array(UnsafeRawBufferPointer(start: $0, count: strlen($0))) } ?? Array(argument.utf8)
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

  /// Puts this thread, and none that it starts, ahead of every ordinary one, and keeps the process from being paged.
  package static func becomeRealTime() throws {
    try makeThreadRealTime(priority: highestPriority - 1)
    try systemCall { mlockall(MCL_CURRENT | MCL_FUTURE) }.orFault("lock memory, which needs LimitMEMLOCK=infinity")
  }

  /// The priority of a thread that must preempt the loop, which runs one lower. The kernel's interrupt threads deliver
  /// the edges, so this stays below their 50.
  static let highestPriority: Int32 = 40

  static var isThreadRealTime: Bool { sched_getscheduler(0) & ~SPROCKET_SCHED_RESET_ON_FORK == SCHED_FIFO }

  static func makeThreadRealTime(priority: Int32) throws {
    var parameters = sched_param(sched_priority: priority)
    try systemCall { sched_setscheduler(0, SCHED_FIFO | SPROCKET_SCHED_RESET_ON_FORK, &parameters) }
      .orFault("get real-time priority, which needs LimitRTPRIO=40")
  }

  package static func exit(_ status: Int32) -> Never {
    Glibc.exit(status)
  }
}
