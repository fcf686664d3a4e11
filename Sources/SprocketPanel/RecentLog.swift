import Synchronization

/// The last lines of the log, for the panel to show.
package final class RecentLog: Sendable {
  private static let capacity: Int = 3
  private let kept: Mutex<[String]> = Mutex([])

  package init() {}

  package func append(_ line: String) {
    kept.withLock { $0 = ($0 + [line]).suffix(Self.capacity) }
  }

  package var lines: [String] { kept.withLock { $0 } }
}
