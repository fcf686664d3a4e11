import CSystemd
import Glibc
import SprocketCore
import SprocketDrivers

/// The systemd that started this process.
package final class Systemd: ServiceManager {
  package let watchdogTimeout: Duration?

  /// Nil unless the process is a service that is to report to it.
  package init?() {
    guard ThisProcess.environment("NOTIFY_SOCKET") != nil else { return nil }
    var microseconds: UInt64 = 0
    watchdogTimeout = sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(microseconds) : nil
  }

  /// A message that is lost does no harm that systemd would not then mend itself, by a restart.
  package func tell(_ news: ServiceNews) {
    switch news {
    case .ready: sd_notify(0, "READY=1")
    case .alive: sd_notify(0, "WATCHDOG=1")
    case .stopping: sd_notify(0, "STOPPING=1")
    case .status(let text): sd_notify(0, "STATUS=\(text)")
    }
  }
}

extension StandardStream {
  /// Whether the journal is reading this stream, and so takes a priority from the start of each line.
  package var isJournal: Bool {
    var status = stat()
    guard case .success = systemCall({ fstat(descriptor, &status) }) else { return false }
    return ThisProcess.environment("JOURNAL_STREAM") == "\(status.st_dev):\(status.st_ino)"
  }
}
