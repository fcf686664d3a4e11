import Glibc

/// Lines that end in LF or CRLF. A message has no line ending; one that is sent gets LF, so end it
/// in CR to send CRLF.
public struct LineFramer: Framer {
  public let maximumLength: Int
  private var endsInReturn: Bool = false

  fileprivate init(maximumLength: Int) {
    self.maximumLength = maximumLength
  }

  public mutating func take(_ byte: UInt8, into message: inout MessageBuffer) -> FramerStep {
    defer { endsInReturn = byte == UInt8(ascii: "\r") }
    guard byte == UInt8(ascii: "\n") else {
      message.append(byte)
      return .incomplete
    }
    if endsInReturn { message.removeLast(1) }
    return .complete
  }

  /// The line at the start of some bytes, if its end is among them, and how many they are with that end.
  @inline(__always) static func firstLine(of bytes: UnsafeBufferPointer<UInt8>) -> (length: Int, taken: Int)? {
    guard let start = bytes.baseAddress, let feed = memchr(start, Int32(UInt8(ascii: "\n")), bytes.count) else {
      return nil
    }
    let end: Int = UnsafeRawPointer(feed) - UnsafeRawPointer(start)
    return (end > 0 && start[end &- 1] == UInt8(ascii: "\r") ? end &- 1 : end, end &+ 1)
  }

  public func encode(_ message: ByteString) -> ByteString? {
    message.contains(UInt8(ascii: "\n")) ? nil : "\(message)\n"
  }
}

extension Framer where Self == LineFramer {
  /// Lines of up to 4,096 bytes that end in LF or CRLF.
  public static var lines: LineFramer { lines(maximumLength: 4096) }

  /// Lines that end in LF or CRLF.
  public static func lines(maximumLength: Int) -> LineFramer { LineFramer(maximumLength: maximumLength) }
}
