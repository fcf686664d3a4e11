/// Hears what devices do, on the loop's thread. It must never block.
package protocol TrafficListener: AnyObject {
  /// - Parameter time: When it happened. Nil for now.
  func device(_ index: Int, became isOn: Bool, at time: Instant?)
  func device(_ index: Int, carried bytes: UnsafeRawBufferPointer, isSent: Bool)
  func device(_ index: Int, reported news: some CustomStringConvertible & Sendable)
}

/// Takes note of what one device does, for `sprocket status`, the panel and recordings.
///
/// Use it on the loop's thread. Nothing here allocates, except to describe news for the flight recorder.
public final class DeviceProbe {
  /// What a device has done so far.
  package struct Tally: Sendable {
    /// Nil until it is known.
    package var isOn: Bool?
    package var state: StaticString?
    package var changes: Int = 0
    package var received: Int = 0
    package var sent: Int = 0
    package var disconnections: Int = 0
    package var failures: Int = 0
    /// How often input was lost, and how many bytes or edges that is known to have cost.
    package var losses: Int = 0
    package var lostInput: Int = 0
    package var lostOutput: Int = 0
  }

  package let claim: Claim
  package let hasLevel: Bool
  private let index: Int
  @exclusivity(unchecked) package private(set) var tally: Tally = Tally()
  @exclusivity(unchecked) package var listener: (any TrafficListener)?

  package init(index: Int, claim: Claim, hasLevel: Bool) {
    self.index = index
    self.claim = claim
    self.hasLevel = hasLevel
  }

  /// Notes the device's level, and when it took it, if that was not just now.
  public func note(isOn: Bool, at time: Instant? = nil) {
    if tally.isOn != nil { tally.changes &+= 1 }
    tally.isOn = isOn
    if listener != nil { tell(isOn: isOn, at: time) }
  }

  /// Out of line, so that with no recording a note is a few instructions.
  @inline(never) private func tell(isOn: Bool, at time: Instant?) {
    listener?.device(index, became: isOn, at: time)
  }

  /// Notes bytes that came from the device, or went to it.
  public func note(_ bytes: UnsafeRawBufferPointer, isSent: Bool) {
    count(bytes.count, isSent: isSent)
    listener?.device(index, carried: bytes, isSent: isSent)
  }

  /// Counts bytes that came or went, and keeps them out of recordings.
  public func count(_ byteCount: Int, isSent: Bool) {
    if isSent { tally.sent &+= byteCount } else { tally.received &+= byteCount }
  }

  /// Puts something that happened in a recording. The flight recorder asks for its description at once.
  public func note(news: some CustomStringConvertible & Sendable) {
    listener?.device(index, reported: news)
  }

  /// Notes how things stand, such as "connected", "absent" or "unavailable". Nil if there is nothing to say.
  public func note(state: StaticString?) {
    tally.state = state
  }

  /// Counts a time that the device went away.
  public func noteDisconnection() {
    tally.disconnections &+= 1
  }

  /// Counts something that the device failed to do, or was kept from doing.
  public func noteFailure() {
    tally.failures &+= 1
  }

  /// Counts bytes or edges that never reached the app. Give 0 if their number is unknown.
  public func note(lostInput count: Int) {
    tally.losses &+= 1
    tally.lostInput &+= count
  }

  /// Counts bytes that the app gave but that never left.
  public func note(lostOutput count: Int) {
    tally.lostOutput &+= count
  }
}
