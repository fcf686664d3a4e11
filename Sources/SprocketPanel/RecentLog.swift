import SprocketCore

/// The last lines of the log, for the panel to show.
package final class RecentLog: Sendable {
  private static let capacity: Int = 3
  private let kept: Locked<[String]> = Locked([])

  package init() {}

  package func append(_ line: String) {
    kept.withLock { $0 = ($0 + [line]).suffix(Self.capacity) }
  }

  package var lines: [String] { kept.withLock { $0 } }
}
