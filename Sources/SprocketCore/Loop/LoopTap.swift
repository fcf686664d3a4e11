/// Sees everything that changes the frame, for a recording. It runs on the loop's thread and must never block.
package protocol LoopTap: AnyObject {
  /// Comes before the reducer, so that an event which crashes it has been seen.
  /// - Parameters:
  ///   - event: Nil when the frame is about to be replaced from outside.
  ///   - wire: The wire's place among the app's, or nil for what came from outside.
  func frameWillChange(by event: UnsafeRawPointer?, from wire: Int?, now: Instant, occurred: Instant)

  /// The frame has been rendered, and its commands cleared.
  func frameDidChange()
}
