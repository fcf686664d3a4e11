import SprocketCore

/// The step that the loop is on, with the frame before it, kept beside the ring while the writer lags. A crash cannot
/// wait for the writer to catch up, and this is the one step that its recording must have.
final class LastStep: @unchecked Sendable {
  private struct Held {
    let label: RecordRing.Label
    let number: Int
    let time: Instant
    let hasEvent: Bool
  }

  private let frameType: ErasedType
  private let eventType: ErasedType
  /// These hold values while `held` is set, and are touched only under its lock.
  private let frame: UnsafeMutableRawPointer
  private let event: UnsafeMutableRawPointer
  private let held: Locked<Held?> = Locked(nil)

  init(of program: Program) {
    (frameType, eventType) = (program.frame.type, program.eventType)
    (frame, event) = (frameType.allocate(count: 1), eventType.allocate(count: 1))
  }

  deinit {
    release()
    frame.deallocate()
    event.deallocate()
  }

  func hold(_ label: RecordRing.Label, number: Int, at time: Instant, frame: UnsafeRawPointer, event: UnsafeRawPointer?)
  {
    release()
    held.withLock { held in
      frameType.copy(frame, self.frame)
      if let event { eventType.copy(event, self.event) }
      held = Held(label: label, number: number, time: time, hasEvent: event != nil)
    }
  }

  func release() {
    held.withLock { held in
      guard let step = held.take() else { return }
      frameType.destroy(frame)
      if step.hasEvent { eventType.destroy(event) }
    }
  }

  /// Adds the step to a transcript that has not come that far, after a gap.
  func move(to encoder: inout RingEncoder) {
    held.withLock { held in
      guard let step = held, step.number > encoder.transcript.number else { return }
      held = nil
      encoder.add(
        .gap(missedEvents: step.number - 1 - encoder.transcript.number), at: step.time, .init(start: frame, count: 0))
      encoder.add(.snapshot(number: step.number - 1), at: step.time, .init(start: frame, count: frameType.stride))
      encoder.add(step.label, at: step.time, .init(start: event, count: eventType.stride))
    }
  }
}
