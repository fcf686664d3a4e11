import SprocketCore
import SprocketJSON
import SprocketKinds
import SprocketLinux

/// Keeps the end of a run in memory that outlasts a crash. For an ordinary event it copies a few bytes on the loop's
/// thread, and wakes no other. `FlightRecording` turns them into a recording if they are ever needed.
package final class FlightRecorder: Driver, LoopTap, TrafficListener {
  /// How often the frame is kept while events come, so that a replay has real frames to compare its own with.
  private static let checkInterval: Duration = .seconds(10)

  private let frames: FrameLog
  private let packer: EventPacker
  /// The packer's, held here so that an event does not have to retain the packer.
  private let eventLayout: UnsafeMutableBufferPointer<EventPacker.Part>
  private let eventCoder: Coder
  private let frame: ErasedValue
  private let catalogue: Catalogue
  private let probes: [DeviceProbe]
  private let controls: Controls?
  private let log: Log
  private let disclosesAll: Bool
  private let isInRealTime: Bool
  /// Only the loop and what it runs ask for the time, so it is alive whenever this is used.
  private let loop: Unmanaged<Loop>

  @exclusivity(unchecked) private var journal: Journal
  @exclusivity(unchecked) private var number: Int = 0
  @exclusivity(unchecked) private var isInStep: Bool = false
  /// Set when a replay will need the next frame: in a new part, and after a step whose event is not recorded.
  @exclusivity(unchecked) private var owesFrame: Bool = false
  @exclusivity(unchecked) private var nextCheck: Instant
  private var hasStopped: Bool = false

  /// Starts recording a loop. The first frame is written before this returns, so call it before the first render.
  package init(of loop: Loop, probes: [DeviceProbe], header: Header, in folder: FlightFolder, log: Log) throws {
    eventCoder = try Coder.pair(for: loop.program).event
    packer = EventPacker(loop.program.eventType)
    eventLayout = packer.parts
    frame = loop.program.frame
    catalogue = Catalogue(loop.program, probes)
    guard max(catalogue.wires.count, probes.count) < UInt16.max else { throw Fault(.other, "there are too many wires") }
    self.probes = probes
    controls = catalogue.controls.isEmpty ? nil : loop.controls
    self.log = log
    disclosesAll = (catalogue.wires + catalogue.devices).allSatisfy(\.isDisclosed)
    isInRealTime = !header.isSimulated
    self.loop = .passUnretained(loop)
    nextCheck = loop.now + Self.checkInterval
    frames = try FrameLog(in: folder, log: log)

    var header = header
    header.time = loop.now
    let manifest = FlightFolder.Manifest(
      program: ThisProgram.identity, catalogue: catalogue, eventSignatures: packer.signatures)
    folder.discard()
    do {
      try Paths.makeFolders(folder.path, mode: 0o700)
      journal = try Journal(path: folder.records)
      try File(replacing: folder.header).write(Entry.header(header).json.utf8 + [0x0A])
      try File(replacing: folder.manifest).write(JSON(encoding: manifest).utf8)
    } catch {
      folder.discard()
      throw Fault(.other, "cannot write in \(folder.path): \(error)")
    }
    openPart(at: loop.now)
    frames.write(loop.program.currentFrame, after: 0, in: 0)
    owesFrame = false

    try loop.startHelper(self)
    listen(to: loop, probes, as: catalogue)
    controls?.observe { [weak self] index, value in
      if let self { record(value, ofControl: index, as: .control, at: now) }
    }
  }

  /// What to do at a crash, on any thread.
  package var lastWords: @Sendable (_ signal: Int32) -> Void {
    { [file = journal.file, frames] signal in
      Journal.note(signal: signal, in: file)
      frames.finish()
    }
  }

  /// Notes how a run ended that did not crash, and waits until the recording is whole.
  package func end(_ ending: Entry.Ending, at time: Instant) {
    switch ending {
    case .exit(let status):
      if status != 0, !isInStep { takeFrame() }
      record(Journal.Head(.exit, at: time)) { $0.put(Int64(status)) }
    case .fault(let text): record(Journal.Head(.fault, at: time)) { $0.put(text: String(text.prefix(10_000))) }
    case .signal(let number): Journal.note(signal: Int32(number), in: journal.file)
    }
    waitForFrames()
  }

  package func waitForFrames() {
    frames.finish()
  }

  // MARK: The loop

  @inline(__always) private var now: Instant { loop._withUnsafeGuaranteedRef { $0.now } }

  package func stop(_ context: DriverContext) {
    for probe in probes { probe.listener = nil }
  }

  package func frameWillChange(by event: UnsafeRawPointer?, from wire: Int?, now: Instant, occurred: Instant) {
    if owesFrame || now >= nextCheck { takeFrameIfDue(at: now) }
    let index = (wire ?? -1) &+ 1
    let event = disclosesAll || wire.map { catalogue.wires[$0].isDisclosed } != false ? event : nil
    let isPacked = recordIf(Journal.Head(.packedStep, index: index, at: now)) { writer in
      guard let event else { return false }
      writer.put(occurred.nanoseconds)
      return EventPacker.pack(event, as: 0, of: eventLayout, into: &writer)
    }
    if !isPacked { recordSlowly(event, index: index, now: now, occurred: occurred) }
    number &+= 1
    isInStep = true
  }

  package func frameDidChange() {
    isInStep = false
    journal.set(.finishedStep, to: number)
    if owesFrame { takeFrameIfDue(at: now) }
  }

  @inline(never) private func recordSlowly(_ event: UnsafeRawPointer?, index: Int, now: Instant, occurred: Instant) {
    if let event, !hasStopped, !packer.canPack(event), let json = try? eventCoder.encode(at: event).utf8 {
      let isRecorded = record(Journal.Head(.jsonStep, index: index, at: now)) { writer in
        writer.put(occurred.nanoseconds)
        json.withUnsafeBytes { writer.put(bytes: $0) }
      }
      if isRecorded { return }
    }
    record(Journal.Head(.bareStep, index: index, detail: event == nil ? 0 : 1, at: now)) {
      $0.put(occurred.nanoseconds)
    }
    owesFrame = true
  }

  // MARK: Devices and controls

  package func device(_ index: Int, became isOn: Bool, at time: Instant?) {
    let time = time ?? (isInRealTime ? .monotonic : now)
    record(Journal.Head(.pin, index: index, detail: isOn ? 1 : 0, at: time)) { _ in }
  }

  package func device(_ index: Int, carried bytes: UnsafeRawBufferPointer, isSent: Bool) {
    let isKept = (disclosesAll || catalogue.devices[index].isDisclosed) && bytes.count < Journal.recordBytesLimit / 2
    record(Journal.Head(isSent ? .sent : .received, index: index, at: now)) { writer in
      writer.put(UInt32(truncatingIfNeeded: bytes.count))
      if isKept { writer.put(bytes: bytes) }
    }
  }

  package func device(_ index: Int, reported news: some CustomStringConvertible & Sendable) {
    let text = news.description
    record(Journal.Head(.news, index: index, at: now)) { $0.put(text: text) }
  }

  private func record(_ value: ControlValue, ofControl index: Int, as kind: Journal.Kind, at time: Instant) {
    guard catalogue.controls[index] != nil else { return }
    record(Journal.Head(kind, index: index, at: time)) { value.pack(into: &$0) }
  }

  // MARK: Frames

  @inline(never) private func takeFrameIfDue(at now: Instant) {
    if owesFrame, frames.isFull(journal.part), !hasStopped { openPart(at: now) }
    if owesFrame || frames.hasRoomToSpare(in: journal.part) { takeFrame() }
    nextCheck = now + Self.checkInterval
  }

  private func takeFrame() {
    guard frames.isKeepingUp, !hasStopped else { return }
    frames.add(frame.type.load(frame.address), after: number, in: journal.part)
    owesFrame = false
  }

  // MARK: The journal

  @inline(__always) @discardableResult
  private func record(_ head: Journal.Head, fill: (inout PackedWriter) -> Void) -> Bool {
    recordIf(head) { writer in
      fill(&writer)
      return true
    }
  }

  @inline(__always) private func recordIf(_ head: Journal.Head, fill: (inout PackedWriter) -> Bool) -> Bool {
    while true {
      switch journal.append(head, fill: fill) {
      case .added: return true
      case .withdrawn: return false
      case .needs(let bytes): guard makeRoom(for: bytes, head) else { return false }
      }
    }
  }

  @inline(never) private func makeRoom(for bytes: Int, _ head: Journal.Head) -> Bool {
    guard !hasStopped, bytes <= Journal.recordBytesLimit else { return false }
    do {
      if try journal.grow(by: bytes) { return true }
    } catch {
      log.error("the flight recorder has stopped, since it cannot get more memory: \(error)")
      hasStopped = true
      journal.stop()
      return false
    }
    // A part's own first records must not open another.
    guard head.kind > Journal.Kind.value.rawValue, journal.hasEvents else { return false }
    let time = Instant(nanoseconds: head.nanoseconds)
    openPart(at: time)
    if !isInStep { takeFrame() }
    return true
  }

  /// Each part says how things stand, so that a recording can begin with any of them.
  private func openPart(at time: Instant) {
    journal.openPart()
    record(Journal.Head(.opening, at: time)) { $0.put(Int64(number)) }
    for index in probes.indices where catalogue.devices[index].isShown {
      guard let isOn = probes[index].tally.isOn else { continue }
      record(Journal.Head(.level, index: index, detail: isOn ? 1 : 0, at: time)) { _ in }
    }
    for (index, value) in (controls?.values ?? []).enumerated() {
      record(value, ofControl: index, as: .value, at: time)
    }
    journal.endOpening()
    owesFrame = true
  }
}
