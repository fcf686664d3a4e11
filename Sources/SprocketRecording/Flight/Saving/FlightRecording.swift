import SprocketCore
import SprocketJSON
import SprocketLinux

/// What a flight recorder left behind, which this turns into an ordinary recording.
package struct FlightRecording {
  /// Encoding frames is the slow part of saving, so they are worked out for only as many of the last steps as make
  /// this much JSON, but always for the last. A small frame counts as 100 bytes.
  private static let recomputedBytes: Int = 1 << 20

  package private(set) var header: Header
  private let manifest: FlightFolder.Manifest
  private let journal: SavedJournal
  private var frames: SavedFrames
  /// Nil if the events are to be left out.
  private let events: (coder: Coder, packer: EventPacker, matches: [Int?])?

  private var transcript: Transcript
  private var recomputation: Recomputation?
  private var firstRecomputed: Int = 0
  private var hasBegun: Bool = false

  /// - Parameter eventType: The app's type of event in this build. Nil leaves the events out, and runs no code of the app.
  package init(in folder: FlightFolder, eventType: ErasedType?) throws {
    let json = try JSON(parsing: File(reading: folder.manifest).readAll(limit: 64 << 20))
    guard json["format"]?.integer == FlightFolder.Manifest.currentFormat else {
      throw Fault(.other, "a later Sprocket made it, in a format that this one does not read")
    }
    let manifest: FlightFolder.Manifest = try json.decode()
    self.manifest = manifest
    header = try RecordingReader(path: folder.header).header
    journal = try SavedJournal(path: folder.records)
    frames = SavedFrames(paths: journal.parts.map(folder.frames))
    events = eventType.flatMap(Coder.init).map { coder in
      let packer = EventPacker(coder.erased)
      return (coder, packer, packer.cases(matching: manifest.eventSignatures))
    }
    transcript = Transcript(manifest.catalogue, header: header)
    header.omissions = omissions.isEmpty ? nil : omissions
    transcript = Transcript(manifest.catalogue, header: header)
  }

  /// Whether this is the build that made the recording, whose reducer gives the frames that the app had.
  package var isOfThisProgram: Bool { manifest.program != nil && manifest.program == ThisProgram.identity }

  private var omissions: [String] {
    let changed = zip(manifest.eventSignatures, events?.matches ?? []).filter { $1 == nil }.map { signature, _ in
      signature.first == "{" ? "all" : signature.prefix { $0 != ":" }
    }
    let oversized = journal.records.count { $0.kind == .bareStep && $0.detail != 0 }
    let notes: [String?] = [
      frames.next != nil
        ? nil : "it has no frame to start from: \(frames.problem ?? "the run ended before one was kept")",
      events != nil ? nil : "its events are left out, because this build of the app cannot encode them",
      changed.isEmpty
        ? nil
        : "another build of the app saved it, so these events, which have changed, are left out: "
          + changed.joined(separator: ", "),
      oversized == 0
        ? nil
        : "\(oversized) events are left out, which are over \(Journal.recordBytesLimit >> 10) KiB or do not encode",
      journal.hasStopped ? "it ends early, because the recorder could not get more memory" : nil,
      journal.isDamaged ? "it ends early, because the recorder's memory was damaged" : nil,
    ]
    return notes.compactMap { $0 }
  }

  /// Gives `write` the recording, some lines at a time.
  /// - Parameter recomputation: Fills in the frames of the last steps. Without it, only those that were kept are there.
  package consuming func write(recomputing recomputation: Recomputation?, to write: ([UInt8]) throws -> Void) throws {
    self.recomputation = frames.next == nil ? nil : recomputation
    firstRecomputed = journal.finishedStep - max(Self.recomputedBytes / max(frames.next?.bytes ?? 0, 100), 1)
    var ending = journal.signal.map { (how: Entry.Ending.signal($0.number), time: $0.time) }
    for var record in journal.records {
      if !hasBegun, !record.isPartOfOpening { try beginIfPossible(write) }
      do {
        // A signal after that, such as the watchdog's during a slow save, is not why the run ended.
        if let how = try add(&record) { ending = (how, record.time) }
      } catch is PackedReader.Damage {
        transcript.addGap(missedEvents: 0, at: transcript.time)
        break
      }
      guard !hasBegun || transcript.output.count > 1 << 16 else { continue }
      if hasBegun { try write(transcript.output) }
      transcript.clearOutput()
    }
    if !hasBegun { try beginIfPossible(write, isLastChance: true) }
    if journal.hasStopped || journal.isDamaged { transcript.addGap(missedEvents: 0, at: transcript.time) }
    if let ending { transcript.end(ending.how, at: ending.time) } else { transcript.finishStep() }
    try write(transcript.output)
  }

  /// A recording begins where the frame is first known. If it never is, the events are still worth having.
  private mutating func beginIfPossible(_ write: ([UInt8]) throws -> Void, isLastChance: Bool = false) throws {
    if let frame = frames.frame(after: transcript.number) {
      transcript.add(snapshot: frame, after: transcript.number, at: transcript.time)
      try recomputation?.start(from: frame, after: transcript.number)
      try write(transcript.opening(afterMissing: nil))
    } else if frames.next == nil || isLastChance {
      recomputation = nil
      try write(Entry.header(transcript.header).json.utf8 + [0x0A])
    } else {
      return
    }
    transcript.clearOutput()
    hasBegun = true
  }

  /// Returns how the run ended, if that is what the record says.
  private mutating func add(_ record: inout SavedJournal.Record) throws -> Entry.Ending? {
    let (index, time, catalogue) = (record.index, record.time, manifest.catalogue)
    func checked(_ count: Int) throws -> Int {
      guard index < count else { throw PackedReader.Damage() }
      return index
    }
    switch record.kind {
    case .opening: transcript.skip(to: try record.body.natural(), at: time)
    case .level, .pin:
      transcript.add(
        pin: try checked(catalogue.devices.count), isOn: record.detail != 0, isChange: record.kind == .pin, at: time)
    case .value, .control:
      let value = try ControlValue(unpacking: &record.body)
      transcript.add(
        value, ofControl: try checked(catalogue.controls.count), isChange: record.kind == .control, at: time)
    case .packedStep, .jsonStep, .bareStep:
      try addStep(&record, wire: checked(catalogue.wires.count + 1) == 0 ? nil : index - 1)
    case .received, .sent:
      let count = try record.body.integer(UInt32.self)
      let bytes = record.body.rest.count == count ? Array(record.body.rest) : nil
      transcript.add(
        .bytes(bytes, count: count, isSent: record.kind == .sent), of: try checked(catalogue.devices.count), at: time)
    case .news: transcript.add(news: try record.body.text(), of: try checked(catalogue.devices.count), at: time)
    case .exit: return .exit(status: try record.body.integer(Int64.self))
    case .fault: return .fault(try record.body.text())
    }
    return nil
  }

  private mutating func addStep(_ record: inout SavedJournal.Record, wire: Int?) throws {
    // The time of a deadline, which may be from before the clock began.
    let occurred: Instant = Instant(nanoseconds: Int64(try record.body.integer(Int64.self)))
    let number: Int = transcript.number + 1
    guard hasBegun else { return transcript.skip(to: number, at: record.time) }
    let (event, json) = try event(in: &record)
    transcript.add(step: number, wire: wire, event: json, at: record.time, occurred: occurred)
    // The step that crashed the app is left for a replay to repeat.
    guard number <= journal.finishedStep else { return }
    let kept = frames.frame(after: number)
    try recomputation?.reduce(event, now: record.time, occurred: occurred)
    try recomputation?.finishStep(keptFrame: kept)
    if let frame = kept ?? (number > firstRecomputed ? recomputation?.frame : nil) { transcript.add(frame: frame) }
  }

  private func event(in record: inout SavedJournal.Record) throws -> (value: (any Sendable)?, json: JSON?) {
    if record.kind == .jsonStep {
      let json = try? JSON(parsing: Array(record.body.rest))
      return (recomputation == nil ? nil : json.flatMap { try? events?.coder.decode($0) }, json)
    }
    guard record.kind == .packedStep, let events else { return (nil, nil) }
    let event = try events.packer.unpack(&record.body, matches: events.matches)
    return (event, (event as? any Encodable).flatMap { try? JSON(encoding: $0) })
  }
}
