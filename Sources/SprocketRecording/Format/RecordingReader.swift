import SprocketCore
import SprocketJSON
import SprocketLinux

/// Reads a recording from its start, one entry at a time. Its faults name the file and the line.
package struct RecordingReader {
  package let name: String
  package let header: Header
  /// The file's length, or zero for a stream.
  package let size: Int
  private var lines: LineReader
  package private(set) var lineNumber: Int = 1
  /// Where the last entry starts.
  package private(set) var entryOffset: Int = 0
  /// Set at the end, if the last line was cut off.
  package private(set) var isCut: Bool = false

  package init(path: String) throws {
    let file = try Self.open(path)
    try self.init(name: path, size: file.size) { try file.read(upTo: 1 << 16) }
  }

  package init(name: String, size: Int = 0, source: @escaping () throws -> [UInt8]) throws {
    self.name = name.printable
    self.size = size
    lines = LineReader(source: source)
    do {
      guard let first = try lines.next() else { throw Fault(.other, "it is empty") }
      guard case .header(let header) = try Entry(line: first.bytes) else { throw Fault(.other, "it has no header") }
      self.header = header
    } catch {
      throw Fault(.other, "\(self.name):1: this is no recording that can be read: \(error)")
    }
  }

  package static func open(_ path: String) throws -> File {
    do { return try File(reading: path) } catch { throw Fault(.other, "\(path.printable): cannot read it: \(error)") }
  }

  /// How far the reading has come, in bytes.
  package var offset: Int { lines.offset }

  package mutating func next() throws -> Entry? {
    while true {
      let line: LineReader.Line?
      do { line = try lines.next() } catch { throw Fault(.other, "\(name):\(lineNumber + 1): \(error)") }
      guard let line else { return nil }
      (lineNumber, entryOffset) = (lineNumber + 1, line.offset)
      if line.bytes.allSatisfy({ $0 == 0x20 || $0 == 0x0D || $0 == 0x09 }) { continue }
      do {
        if let entry = try Entry(line: line.bytes) { return entry }
      } catch let error as JSONError where error.isOverLimit {
        throw fault("this line is too large to read: \(error)")
      } catch {
        guard !line.isWhole else { throw fault("this line is damaged: \(error); cut the file off before it") }
        isCut = true
      }
    }
  }

  /// A fault at the line that was read last.
  package func fault(_ problem: String) -> Fault {
    Fault(.other, "\(name):\(lineNumber): \(problem)")
  }
}
