import SprocketCore

/// The calendar clock, which can be wrong and can jump, and the one way to block the loop.
package protocol ClockHardware: AnyObject {
  /// Nanoseconds since the start of 1970 in UTC.
  var unixNanoseconds: Int64 { get }

  /// Whether a time service is keeping the clock right.
  var isSynchronised: Bool { get }

  /// How many seconds local time is ahead of UTC at some moment.
  func utcOffset(atUnixSeconds seconds: Int64) -> Int

  func watchSteps() throws -> any ClockStepWatch

  /// Blocks the thread. Only for when no loop is turning: while stopping, and for `--safe-state`.
  func pause(for duration: Duration)
}

package protocol ClockStepWatch: AnyObject {
  /// Readable once the clock has been set.
  var descriptor: Int32 { get }

  /// Clears the readiness, and watches for the next step.
  func acknowledge() throws
}
