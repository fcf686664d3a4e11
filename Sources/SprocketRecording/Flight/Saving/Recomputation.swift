import SprocketCore
import SprocketJSON

/// Works out the frames that a flight recording did not keep, by giving its events to the reducer that first had them.
package struct Recomputation {
  private let program: Program
  private let coder: Coder
  private let rehearsal: Rehearsal
  private var startedMidway: Bool = false
  /// False from a step that cannot be repeated exactly, until the next frame that was kept.
  private var isExact: Bool = true

  package init(_ program: Program, poller: any Poller) throws {
    self.program = program
    coder = try Coder.pair(for: program).frame
    rehearsal = try Rehearsal(program, poller: poller, log: Log(threshold: .error) { _, _ in })
  }

  /// The frame as it is now, if it is sure to be the one that the app had.
  var frame: JSON? { isExact ? try? coder.encode(at: program.frame.address) : nil }

  mutating func start(from frame: JSON, after number: Int) throws {
    (startedMidway, isExact) = (number > 0, false)
    try finishStep(keptFrame: frame)
  }

  mutating func reduce(_ event: (any Sendable)?, now: Instant, occurred: Instant) throws {
    guard let event else {
      isExact = false
      return
    }
    let readShortHistory = try isExact && rehearsal.reduce(event, now: now, occurred: occurred)
    if readShortHistory, startedMidway { isExact = false }
  }

  /// Throws if a frame that was kept is not the computed one, since the frames before it may then be wrong too.
  mutating func finishStep(keptFrame: JSON?) throws {
    if let keptFrame {
      if let frame, frame != keptFrame {
        throw Fault(.other, "the reducer does not give the frames that the app had")
      }
      try rehearsal.adopt(keptFrame, of: program, with: coder)
      isExact = true
    }
    try rehearsal.remember()
  }
}

extension Rehearsal {
  /// Replaces the frame only if it differs, because decoding loses whatever the frame's `CodingKeys` leave out.
  fileprivate func adopt(_ frame: JSON, of program: Program, with coder: Coder) throws {
    if try frame != coder.encode(at: program.frame.address) { replaceFrame(with: try coder.decode(frame)) }
  }
}
