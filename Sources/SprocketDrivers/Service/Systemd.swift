import CSystemd
import Glibc
import SprocketKinds

/// The systemd that started this process.
package final class Systemd: ServiceManager {
  /// More than this many messages are waiting only if systemd has stalled.
  private static let backlogLimit: Int = 8

  package let watchdogTimeout: Duration?
  /// Sending waits while systemd's socket is full.
  private let worker: Worker = Worker()
  private let backlog: Locked<Int> = Locked(0)

  /// Nil unless the process is a service that is to report to it.
  package init?() {
    guard ThisProcess.environment("NOTIFY_SOCKET") != nil else { return nil }
    var microseconds: UInt64 = 0
    watchdogTimeout = sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(microseconds) : nil
  }

  /// A message that cannot be sent is dropped. At worst, systemd then restarts the app.
  package func tell(_ news: ServiceNews) {
    let message =
      switch news {
      case .ready: "READY=1"
      case .alive: "WATCHDOG=1"
      case .stopping: "STOPPING=1"
      case .status(let text): "STATUS=\(text)"
      }
    guard (try? worker.start()) != nil, backlog.withLock({ $0 }) < Self.backlogLimit else { return }
    backlog.withLock { $0 += 1 }
    worker.perform { [backlog] in
      sd_notify(0, message)
      backlog.withLock { $0 -= 1 }
    }
  }

  /// Lets the last messages leave before the process ends.
  package func finish() {
    _ = worker.finish(withinSeconds: 1)
  }
}
