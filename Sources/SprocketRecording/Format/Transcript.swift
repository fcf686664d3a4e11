import SprocketCore
import SprocketJSON

/// Turns what happened, in the order that it happened, into the lines of a recording. It runs off the loop.
struct Transcript {
  /// Snapshots let a reader start in the middle. They come this often, unless the frame is so large that they would
  /// then be much of the file.
  private static let bytesBetweenSnapshots: Int = 1 << 16

  private let catalogue: Catalogue
  private(set) var header: Header

  /// The frame as it was last recorded, and the step that it followed. That is -1 at the start and after a gap.
  private var frame: (json: JSON, number: Int) = (.null, -1)
  private var levels: [String: Bool] = [:]
  private var values: Values = Values()
  /// A step that is waiting for its frame, and what pins and ports did meanwhile.
  private var pending: (step: Entry.Step, isUnrecorded: Bool)?
  private var heldBack: [Entry] = []
  private var bytesSinceSnapshot: Int = 0

  /// The last step so far.
  private(set) var number: Int = 0
  private(set) var time: Instant
  /// The length of the frame's JSON, when it was last measured.
  private(set) var frameSize: Int = 0
  /// The lines so far, until they have been taken.
  private(set) var output: [UInt8] = []
  private(set) var eventsInOutput: Int = 0

  init(_ catalogue: Catalogue, header: Header) {
    self.catalogue = catalogue
    self.header = header
    time = header.time

    let shown = catalogue.devices.filter(\.isShown)
    self.header.inputs = shown.filter { $0.hasLevel && $0.isInput }.map(\.name)
    self.header.outputs = shown.filter { $0.hasLevel && !$0.isInput }.map(\.name)
    self.header.ports = shown.filter { !$0.hasLevel }.map(\.name)
    let controls = catalogue.controls.compactMap { $0 }
    self.header.controls = controls.isEmpty ? nil : controls
  }

  mutating func clearOutput() {
    (output, eventsInOutput) = ([], 0)
  }

  /// Whether the lines so far end where the frame is known, so that a new file could begin here.
  var isSettled: Bool { pending == nil && frame.number == number }

  /// The first lines of a file that begins here.
  func opening(afterMissing missedEvents: Int?) -> [UInt8] {
    var bytes: [UInt8] = []
    for entry in [.header(header), missedEvents.map { .gap(time: time, missedEvents: $0) }, snapshot] {
      entry?.write(to: &bytes)
    }
    return bytes
  }

  private var snapshot: Entry {
    .snapshot(number: frame.number, time: time, frame: frame.json, pins: levels, values: values)
  }

  // MARK: Steps and frames

  /// Moves on to a step and a time, with no line.
  mutating func skip(to number: Int, at time: Instant) {
    (self.number, self.time) = (number, max(self.time, time))
  }

  mutating func add(step number: Int, wire: Int?, event: JSON?, at time: Instant, occurred: Instant) {
    finishStep()
    let item = wire.map { catalogue.wires[$0] }
    let step = Entry.Step(number: number, time: time, occurred: occurred, wire: item?.name ?? "(monitor)", event: event)
    pending = (step, item?.isRecorded == false)
    skip(to: number, at: time)
  }

  /// The frame after the last step.
  mutating func add(frame json: JSON) {
    pending?.step.changes = frame.json.changes(to: json)
    // An unrecorded step that changed nothing needs no line, unless a reader is still waiting for an earlier frame.
    if pending?.isUnrecorded == true, pending?.step.changes == [], frame.number == number - 1 { pending = nil }
    frame = (json, number)
    finishStep()
    writeSnapshotIfDue()
  }

  mutating func add(snapshot json: JSON, after number: Int, at time: Instant) {
    finishStep()
    skip(to: number, at: time)
    frame = (json, number)
    writeSnapshot()
  }

  mutating func addGap(missedEvents: Int, at time: Instant) {
    finishStep()
    skip(to: number, at: time)
    frame.number = -1
    write(.gap(time: time, missedEvents: missedEvents))
  }

  /// Writes the last step, even if it has no frame.
  mutating func finishStep() {
    if let step = pending.take()?.step {
      write(.step(step))
      eventsInOutput += 1
    }
    for entry in heldBack { write(entry) }
    heldBack.removeAll(keepingCapacity: true)
  }

  mutating func end(_ ending: Entry.Ending, at time: Instant) {
    finishStep()
    write(.end(time: max(self.time, time), ending))
  }

  // MARK: Devices and values

  // What is no change gets no line of its own, since a snapshot is about to hold it.

  mutating func add(pin index: Int, isOn: Bool, isChange: Bool, at time: Instant) {
    levels[catalogue.devices[index].name] = isOn
    if isChange { follow(.pin(name: catalogue.devices[index].name, time: time, isOn: isOn)) }
  }

  mutating func add(_ traffic: Entry.Traffic, of device: Int, at time: Instant) {
    follow(.port(name: catalogue.devices[device].name, time: time, traffic))
  }

  mutating func add(news text: String, of device: Int, at time: Instant) {
    guard catalogue.devices[device].hasLevel else { return add(.status(text), of: device, at: time) }
    follow(.note(pin: catalogue.devices[device].name, time: time, text: text))
  }

  mutating func add(_ value: ControlValue, ofControl index: Int, isChange: Bool, at time: Instant) {
    guard let name = catalogue.controls[index]?.name else { return }
    note([name: value.json], of: .controls, at: isChange ? time : nil)
  }

  mutating func add(world numbers: WorldNumbers, isChange: Bool, at time: Instant) {
    let (old, new) = (values[.world], numbers.mapValues { JSON(floating: $0) })
    let all = old.mapValues { _ in JSON.null }.merging(new) { $1 }
    note(all.filter { old[$0] != $1 }, of: .world, at: isChange ? time : nil)
    // So that a world whose numbers come and go does not fill each snapshot with those that have gone.
    values[.world] = new
    skip(to: number, at: time)
    if isChange { writeSnapshotIfDue() }
  }

  private mutating func note(_ new: [String: JSON], of source: Values.Source, at time: Instant?) {
    var changes = Values()
    changes[source] = new
    values.apply(changes)
    if let time, !new.isEmpty { follow(.values(time: time, changes)) }
  }

  // MARK: Writing

  private mutating func follow(_ entry: Entry) {
    skip(to: number, at: entry.time)
    if pending == nil { write(entry) } else { heldBack.append(entry) }
  }

  private mutating func writeSnapshotIfDue() {
    if isSettled, bytesSinceSnapshot > max(Self.bytesBetweenSnapshots, 8 * frameSize) { writeSnapshot() }
  }

  private mutating func writeSnapshot() {
    let start = output.count
    write(snapshot)
    (frameSize, bytesSinceSnapshot) = (output.count - start, 0)
  }

  private mutating func write(_ entry: Entry) {
    let start = output.count
    entry.write(to: &output)
    bytesSinceSnapshot += output.count - start
  }
}
