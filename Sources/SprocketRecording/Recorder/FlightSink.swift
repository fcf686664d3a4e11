import SprocketCore
import SprocketLinux

/// The last few megabytes of a recording, in two files in memory: when one is full it takes the place of the other.
package final class FlightSink: RecordingSink {
  private static let bytesPerFile: Int = 4 << 20

  private let paths: (older: String, newer: String)
  private let current: Locked<(file: File, size: Int)?> = Locked(nil)

  package init(in folder: String) {
    paths = Self.paths(in: folder)
  }

  static func paths(in folder: String) -> (older: String, newer: String) {
    ("\(folder)/flight.older.jsonl", "\(folder)/flight.jsonl")
  }

  package var wantsOpening: Bool { current.withLock { $0?.size ?? .max } >= Self.bytesPerFile }

  package func open(with lines: [UInt8]) throws {
    try naming {
      if current.withLock({ $0 != nil }) { try Paths.rename(paths.newer, to: paths.older) }
      let file = try File(replacing: paths.newer)
      try file.write(lines)
      current.withLock { $0 = (file, 0) }
    }
  }

  package func append(_ lines: [UInt8]) throws -> Bool {
    // Only if the frame has been unknown for a whole file's length, so that no new file could begin.
    guard let (file, size) = current.withLock({ $0 }), size < 2 * Self.bytesPerFile else { return false }
    try naming { try file.write(lines) }
    current.withLock { $0?.size += lines.count }
    return true
  }

  /// Throws the recording away, after a clean stop.
  package func discard() {
    Paths.remove(paths.older)
    Paths.remove(paths.newer)
  }

  private func naming(_ body: () throws -> Void) throws {
    do { try body() } catch { throw Fault(.other, "cannot write \(paths.newer): \(error)") }
  }
}
