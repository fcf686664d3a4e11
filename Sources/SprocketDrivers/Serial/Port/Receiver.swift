import SprocketKinds

/// The receiving half of a port. It reads again only when the last read has been handed over, so a flood waits in
/// the kernel.
final class Receiver: Opaque {
  /// A read leaves room at the front for what the echo filter has held back.
  private let buffer: UnsafeMutableBufferPointer<UInt8> = .allocate(capacity: EchoFilter.longestPiece + 4096)
  @exclusivity(unchecked) private(set) var unparsed: UnsafeBufferPointer<UInt8> = UnsafeBufferPointer(
    start: nil, count: 0)
  @exclusivity(unchecked) private var deframer: Deframer

  /// Set when the line has been silent for the framer's gap.
  @exclusivity(unchecked) var hasSeenGap: Bool = false
  /// The gap that needs a timer: nil if the framer has none, or ends messages as soon as the bytes run out.
  let timedGap: Duration?
  private let endsWithEachRead: Bool
  private let probe: DeviceProbe
  private let echo: EchoFilter?

  init(framer: any Framer, echo: EchoFilter?, probe: DeviceProbe) {
    self.echo = echo
    self.probe = probe
    deframer = Deframer(framer)
    endsWithEachRead = framer.idleGap.map { $0 <= .zero } ?? false
    timedGap = endsWithEachRead ? nil : framer.idleGap
  }

  deinit {
    buffer.deallocate()
  }

  var canRead: Bool { unparsed.isEmpty && !hasSeenGap }

  func read(from device: any SerialDevice) -> Transfer {
    let room = UnsafeMutableBufferPointer(rebasing: buffer[EchoFilter.longestPiece...])
    let result = device.read(into: UnsafeMutableRawBufferPointer(room))
    guard case .bytes(let count) = result else { return result }
    unparsed = UnsafeBufferPointer(rebasing: room[..<count])
    probe.note(UnsafeRawBufferPointer(unparsed), isSent: false)
    if let echo { unparsed = UnsafeBufferPointer(rebasing: buffer[..<echo.pass(unparsed, to: buffer)]) }
    return result
  }

  /// What `next` would give, if that is a line that lies whole in the last read.
  @inline(__always) func wholeLine() -> [UInt8]? {
    deframer.wholeLine(from: &unparsed)
  }

  func next() -> Serial.Event? {
    if !unparsed.isEmpty, let event = deframer.next(from: &unparsed) { return event }
    if deframer.isBehind, let event = deframer.next(from: &unparsed) { return event }
    guard hasSeenGap || endsWithEachRead else { return nil }
    if let event = deframer.endAtGap() { return event }
    hasSeenGap = false
    return nil
  }

  /// Drops the part of a message that came before the device went away.
  func abandon() -> Serial.Event? {
    deframer.abandon()
  }
}
