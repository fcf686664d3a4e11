import SprocketCore

/// Cuts a stream into lines, in memory that does not grow with its length.
package struct LineReader {
  package struct Line {
    package let bytes: [UInt8]
    /// Where it starts in the stream.
    package let offset: Int
    /// False for a last line with no line feed, which may have been cut off.
    package let isWhole: Bool
  }

  /// Gives the next bytes, and none at the end.
  private let source: () throws -> [UInt8]
  private let lengthLimit: Int
  private var buffer: [UInt8] = []
  private var start: Int = 0
  /// Where the next line starts in the stream.
  package private(set) var offset: Int

  package init(offset: Int = 0, lengthLimit: Int = 64 << 20, source: @escaping () throws -> [UInt8]) {
    self.offset = offset
    self.lengthLimit = lengthLimit
    self.source = source
  }

  package mutating func next() throws -> Line? {
    var searched = start
    while true {
      if let end = buffer.withUnsafeBufferPointer({ $0[searched...].firstIndex(of: 0x0A) }) {
        return take(upTo: end, isWhole: true)
      }
      guard buffer.count - start <= lengthLimit else {
        throw Fault(.other, "a line is over the limit of \(lengthLimit >> 20) MiB")
      }
      buffer.removeFirst(start)
      (start, searched) = (0, buffer.count)
      buffer += try source()
      if buffer.count == searched { return searched == 0 ? nil : take(upTo: searched, isWhole: false) }
    }
  }

  private mutating func take(upTo end: Int, isWhole: Bool) -> Line {
    let line = Line(bytes: Array(buffer[start..<end]), offset: offset, isWhole: isWhole)
    let taken = end - start + (isWhole ? 1 : 0)
    start += taken
    offset += taken
    return line
  }
}
