import Synchronization

/// The last lines of the log, which would tear the panel if they went straight to the terminal.
package final class RecentLog: Sendable {
  private static let capacity: Int = 200
  private let kept: Mutex<[String]> = Mutex([])

  package init() {}

  package func append(_ line: String) {
    kept.withLock { $0 = ($0 + [line]).suffix(Self.capacity) }
  }

  package var lines: [String] { kept.withLock { $0 } }
}
