import SprocketCore
import SprocketJSON

/// Folds a recording through a reducer, and checks each frame against the one that was recorded.
package struct Replay {
  private var reader: RecordingReader
  private let program: Program
  private let coders: (frame: Coder, event: Coder)
  private let rehearsal: Rehearsal
  /// The steps of such a wire have no line when they change nothing.
  private let hasUnrecordedWire: Bool

  /// The frame as the recording has it. Nil until the first snapshot, and after a gap.
  private var recorded: JSON?
  private var number: Int = 0
  /// The first step since the frames were last compared.
  private var firstUnchecked: Int?
  private var lastStep: Entry.Step?
  /// Set by a step whose event is unknown, until the frame has been taken from the recording.
  private var needsRecordedFrame: Bool = false
  /// After a start in the middle, a history lacks frames that it had in the field.
  private var startedMidway: Bool = false
  /// Whether such a history has been read since the frames were last compared. A difference is then no fault.
  private var readShortHistory: Bool = false
  private var tally: Tally = Tally()

  package init(_ reader: RecordingReader, through program: Program, poller: any Poller, log: Log) throws {
    self.reader = reader
    self.program = program
    coders = try Coder.pair(for: program)
    rehearsal = try Rehearsal(program, poller: poller, log: log)
    hasUnrecordedWire = program.wires.contains { $0.disclosure == .nothing }
    tally.omissions = (reader.header.omissions ?? []).map(\.printable)
  }

  /// Throws a fault at the first difference.
  /// - Parameter announce: Told of each step before the app is, with how far into the file it is, and of nil after.
  package mutating func run(announce: (Entry.Step?, RecordingReader) -> Void = { _, _ in }) throws -> Tally {
    while let entry = try reader.next() {
      switch entry {
      case .snapshot(let number, _, let frame, _, _): try take(snapshot: frame, after: number)
      case .step(let step):
        announce(step, reader)
        try reduce(step)
        announce(nil, reader)
        try check(step)
      case .gap(_, let count):
        tally.missed += min(count, .max / 2 - tally.missed)
        giveUpChecking()
        (recorded, tally.reducedLast) = (nil, false)
      case .end(_, let ending): tally.ending = ending
      case .header, .values, .pin, .note, .port: break
      }
    }
    guard lastStep != nil || recorded != nil else { throw lackOfSnapshot("the file ends before its first snapshot") }
    if tally.lacksCrash, lastStep == nil, number == 0 {
      // The app crashed before any event, so its first render is all that can be repeated.
      try rehearsal.render()
      tally.reducedLast = true
    }
    giveUpChecking()
    if reader.isCut { tally.cutLine = reader.lineNumber }
    return tally
  }

  private mutating func take(snapshot frame: JSON, after number: Int) throws {
    let isContinuous = recorded != nil && (number == self.number || isOnlyHidden(upTo: number, frame))
    let skipped = isContinuous ? number - self.number : 1
    if recorded != nil, !isContinuous || !hasUnrecordedWire { noteRemoved(upTo: number) }
    if !isContinuous { giveUpChecking() }
    (recorded, self.number) = (frame, number)
    if isContinuous {
      try compare()
    } else {
      startedMidway = number > 0
      rehearsal.forgetHistories()
      try adoptRecordedFrame()
    }
    try rehearsal.remember(times: skipped)
  }

  private mutating func noteRemoved(upTo last: Int) {
    if last > number, tally.firstRemoved == nil { tally.firstRemoved = number + 1...last }
  }

  private func lackOfSnapshot(_ problem: String) -> Fault {
    reader.fault(problem + "; " + (tally.omissions.first ?? "is the file whole?"))
  }

  private mutating func giveUpChecking() {
    if let first = firstUnchecked.take() { tally.unchecked += min(max(number - first, 0), 1 << 32) + 1 }
  }

  /// Steps of a wire that is left out have no line when they change nothing.
  private func isOnlyHidden(upTo number: Int, _ frame: JSON) -> Bool {
    number > self.number && firstUnchecked == nil && recorded?.changes(to: frame) == []
  }

  private mutating func reduce(_ step: Entry.Step) throws {
    guard recorded != nil else { throw lackOfSnapshot("this event has no snapshot before it") }
    if !hasUnrecordedWire { noteRemoved(upTo: step.number - 1) }
    tally.hasEvents = true
    try rehearsal.remember(times: step.number - number - 1)
    (number, lastStep, firstUnchecked) = (step.number, step, firstUnchecked ?? step.number)
    if let json = step.event, !needsRecordedFrame {
      let event = try decode(json, with: coders.event, "event")
      do {
        if try rehearsal.reduce(event, now: step.time, occurred: step.occurred), startedMidway {
          readShortHistory = true
        }
      } catch {
        throw reader.fault("in the replay, the app failed at \(step.title(since: reader.header.time)): \(error)")
      }
      tally.reduced += 1
    } else {
      needsRecordedFrame = true
    }
    tally.reducedLast = !needsRecordedFrame
  }

  private mutating func check(_ step: Entry.Step) throws {
    if let changes = step.changes {
      do {
        try recorded?.apply(changes)
      } catch {
        throw reader.fault("this line does not follow from those before it: \(error)")
      }
      try compare()
    }
    try rehearsal.remember()
  }

  private mutating func compare() throws {
    guard let recorded, let first = firstUnchecked else { return }
    defer { (firstUnchecked, readShortHistory) = (nil, false) }
    let replayed = try coders.frame.encode(at: program.frame.address)
    let changes = recorded.changes(to: replayed)
    if needsRecordedFrame || (readShortHistory && !changes.isEmpty) {
      giveUpChecking()
      return try adoptRecordedFrame()
    }
    tally.checked += 1
    guard !changes.isEmpty, let step = lastStep else { return }
    func shown(_ json: JSON?) -> Substring { (json?.description ?? "nothing").prefix(200) }
    let lines = changes.prefix(20).map {
      "\n  \(JSON.title(of: $0.path)): recorded \(shown(recorded.value(at: $0.path))), now \(shown($0.value))"
    }
    let range = first == number ? "" : " (or after one from \(first) on, whose frames were not recorded)"
    throw reader.fault(
      "the frame differs after \(step.title(since: reader.header.time))\(range)\(lines.joined())"
        + (changes.count > 20 ? "\n  and \(changes.count - 20) more" : "") + (tally.removal.map { "\n\($0)" } ?? ""))
  }

  /// Only if it differs, because decoding loses whatever the frame's `CodingKeys` leave out.
  private mutating func adoptRecordedFrame() throws {
    needsRecordedFrame = false
    guard let recorded, try !recorded.changes(to: coders.frame.encode(at: program.frame.address)).isEmpty else {
      return
    }
    rehearsal.replaceFrame(with: try decode(recorded, with: coders.frame, "frame"))
  }

  private func decode(_ json: JSON, with coder: Coder, _ what: String) throws -> any Sendable {
    do {
      return try coder.decode(json)
    } catch {
      throw reader.fault("this \(what) does not fit the app as it is now: \(error); is it a recording of this app?")
    }
  }
}

extension Entry.Step {
  /// The step as a message names it.
  package func title(since start: Instant) -> String {
    "event \(number), at \(Instant.zero + (time - start)), from '\(wire.printable)'"
      + (event.map { ": \($0.description.prefix(300))" } ?? "")
  }
}
