import SprocketCore
import SprocketLinux

/// A recording in one file, which only this user can read. It grows for as long as the app runs.
package final class FileSink: RecordingSink {
  private let path: String
  private let file: File
  private let isOpen: Locked<Bool> = Locked(false)

  /// A recording may be the only trace of a fault, so one that is there is never written over.
  package init(path: String) throws {
    self.path = path.printable
    guard (Paths.status(of: path)?.st_size ?? 0) == 0 else {
      throw Fault(.other, "\(self.path) is already there; remove it, or record to another file")
    }
    do { file = try File(replacing: path) } catch { throw Fault(.other, "cannot write \(self.path): \(error)") }
    // An empty file that was there has kept its own mode.
    if Paths.isFile(path) { file.makePrivate() }
  }

  package var wantsOpening: Bool { isOpen.withLock { !$0 } }

  package func open(with lines: [UInt8]) throws {
    isOpen.withLock { $0 = true }
    try append(lines)
  }

  @discardableResult package func append(_ lines: [UInt8]) throws -> Bool {
    do { try file.write(lines) } catch { throw Fault(.other, "cannot write \(path): \(error)") }
    return true
  }
}
