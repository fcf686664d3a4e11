import SprocketCore
import SprocketJSON

/// Folds a recording through a reducer, and checks each frame against the one that was recorded.
package struct Replay {
  /// What a replay did. Its description is the report for one that found no difference.
  package struct Tally: CustomStringConvertible {
    package fileprivate(set) var checked: Int = 0
    package fileprivate(set) var reduced: Int = 0
    fileprivate var missed: Int = 0
    fileprivate var unchecked: Int = 0
    fileprivate var ending: Entry.Ending?
    fileprivate var cutLine: Int?
    fileprivate var reducedLast: Bool = false

    /// Whether the app crashed in the recording, and here got through the last event.
    package var survivedCrash: Bool { endedInCrash && reducedLast }
    /// Whether the app crashed in the recording, at or after an event that could not be replayed.
    package var lacksCrash: Bool { endedInCrash && !reducedLast }

    private var endedInCrash: Bool { if case .signal = ending { true } else { false } }

    package var description: String {
      let notes: [String?] = [
        "\(reduced) events replayed, and no frame differs",
        unchecked == 0 ? nil : "\(unchecked) steps could not be checked: the recording lacks their frame or its cause",
        missed == 0 ? nil : "\(missed) events are missing from the recording, which the replay skipped",
        cutLine.map { "the file is cut off in line \($0), and was replayed up to there" },
        ending.map { "in the recording, \($0)" },
        survivedCrash
          ? "here it did not: the cause is mended, or lies in a driver or an effect, which a replay leaves out" : nil,
        lacksCrash ? "the recording lacks the last event, so this says nothing of that; is its wire redacted?" : nil,
      ]
      return notes.compactMap { $0 }.joined(separator: "\n")
    }
  }

  private var reader: RecordingReader
  private let program: Program
  private let coders: (frame: Coder, event: Coder)
  private let rehearsal: Rehearsal

  /// The frame as the recording has it. Nil until the first snapshot, and after a gap.
  private var recorded: JSON?
  private var number: Int = 0
  /// The first step since the frames were last compared.
  private var firstUnchecked: Int?
  private var lastStep: Entry.Step?
  /// Set by a step whose event is unknown, until the recorded frame has been taken over.
  private var isAdrift: Bool = false
  /// After a start in the middle, a history lacks frames that it had in the field.
  private var startedMidway: Bool = false
  /// Whether such a history has been read since the frames were last compared, which excuses a difference.
  private var hasExcuse: Bool = false
  private var tally: Tally = Tally()

  package init(_ reader: RecordingReader, through program: Program, poller: any Poller, log: Log) throws {
    self.reader = reader
    self.program = program
    coders = try Coder.pair(for: program)
    rehearsal = try Rehearsal(program, poller: poller, log: log)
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
    guard lastStep != nil || recorded != nil else { throw reader.fault("the file ends before its first snapshot") }
    giveUpChecking()
    if reader.isCut { tally.cutLine = reader.lineNumber }
    return tally
  }

  private mutating func take(snapshot frame: JSON, after number: Int) throws {
    let isContinuous = recorded != nil && (number == self.number || isOnlyHidden(upTo: number, frame))
    let skipped = isContinuous ? number - self.number : 1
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

  private mutating func giveUpChecking() {
    if let first = firstUnchecked.take() { tally.unchecked += min(max(number - first, 0), 1 << 32) + 1 }
  }

  /// Steps of a wire that is left out have no line when they change nothing.
  private func isOnlyHidden(upTo number: Int, _ frame: JSON) -> Bool {
    number > self.number && firstUnchecked == nil && recorded?.changes(to: frame) == []
  }

  private mutating func reduce(_ step: Entry.Step) throws {
    guard recorded != nil else { throw reader.fault("this event has no snapshot before it; is the file whole?") }
    try rehearsal.remember(times: step.number - number - 1)
    (number, lastStep, firstUnchecked) = (step.number, step, firstUnchecked ?? step.number)
    if let json = step.event, !isAdrift {
      let event = try decode(json, with: coders.event, "event")
      do {
        if try rehearsal.reduce(event, now: step.time, occurred: step.occurred), startedMidway { hasExcuse = true }
      } catch {
        throw reader.fault("in the replay, the app failed at \(step.title(since: reader.header.time)): \(error)")
      }
      tally.reduced += 1
    } else {
      isAdrift = true
    }
    tally.reducedLast = !isAdrift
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
    defer { (firstUnchecked, hasExcuse) = (nil, false) }
    let replayed = try coders.frame.encode(at: program.frame.address)
    let changes = recorded.changes(to: replayed)
    if isAdrift || (hasExcuse && !changes.isEmpty) {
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
        + (changes.count > 20 ? "\n  and \(changes.count - 20) more" : ""))
  }

  /// Only if it differs, because decoding loses whatever the frame's `CodingKeys` leave out.
  private mutating func adoptRecordedFrame() throws {
    isAdrift = false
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
