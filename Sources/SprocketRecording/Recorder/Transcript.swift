import SprocketCore
import SprocketJSON
import SprocketKinds

/// Turns the ring's records into lines. It runs off the loop.
struct Transcript {
  /// Snapshots let a reader start in the middle. They come this often, unless the frame is so large that they would
  /// then be much of the file.
  private static let bytesBetweenSnapshots: Int = 1 << 16

  private let coders: (frame: Coder, event: Coder)
  private let catalogue: Catalogue
  private var header: Header

  /// The frame as it was last recorded, and the step that it followed.
  private var frame: (json: JSON, number: Int)
  /// A copy of the frame at the start, until it has been encoded.
  private var firstFrame: (any Sendable)?
  private var levels: [String: Bool] = [:]
  private var values: Values
  /// A step that is waiting for its frame, and what pins and ports did meanwhile.
  private var pending: (step: Entry.Step, isHidden: Bool)?
  private var followers: [Entry] = []
  private var bytesSinceSnapshot: Int = 0

  /// The last step so far.
  private(set) var number: Int = 0
  private(set) var time: Instant
  /// The length of the frame's JSON, when it was last measured.
  private(set) var frameSize: Int = 0
  /// The lines so far, until the writer has taken them.
  private(set) var output: [UInt8] = []
  private(set) var eventsInOutput: Int = 0
  /// Why a value could not be encoded, if that has not been told yet.
  var problem: String?

  init(of program: Program, _ catalogue: Catalogue, header: Header, number: Int, levels: [Bool?], values: Values) throws
  {
    coders = try Coder.pair(for: program)
    self.catalogue = catalogue
    self.header = header
    self.values = values
    time = header.time
    self.number = number
    (frame, firstFrame) = ((.null, number), program.currentFrame)

    let shown = catalogue.devices.filter(\.isShown)
    self.header.inputs = shown.filter { $0.hasLevel && $0.isInput }.map(\.name)
    self.header.outputs = shown.filter { $0.hasLevel && !$0.isInput }.map(\.name)
    self.header.ports = shown.filter { !$0.hasLevel }.map(\.name)
    let controls = catalogue.controls.compactMap { $0 }
    self.header.controls = controls.isEmpty ? nil : controls
    for (pin, level) in zip(catalogue.devices, levels) where pin.isShown && pin.hasLevel {
      self.levels[pin.name] = level
    }
  }

  /// Does what the initialiser, on the loop, left undone.
  mutating func begin() {
    guard let first = firstFrame.take() as? any Encodable else { return }
    do { frame.json = try JSON(encoding: first) } catch { problem = "the recording has no first frame: \(error)" }
    frameSize = frame.json.utf8.count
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

  mutating func add(_ label: RecordRing.Label, at time: Instant, _ payload: UnsafeMutableRawBufferPointer) {
    guard let address = payload.baseAddress else { return }
    self.time = max(self.time, time)
    switch label {
    case .step(let number, let wire, let occurred, let hasEvent):
      finishStep()
      let item = wire.map { catalogue.wires[$0] }
      let step = Entry.Step(
        number: number, time: time, occurred: occurred, wire: item?.name ?? "(monitor)",
        event: hasEvent ? take(address, coders.event) : nil)
      pending = (step, item?.disclosure == .nothing)
      self.number = number
    case .frame:
      if let json = take(address, coders.frame) { note(frame: json) }
      finishStep()
      writeSnapshotIfDue()
    case .snapshot(let number):
      finishStep()
      self.number = number
      guard let json = take(address, coders.frame) else { return }
      frame = (json, number)
      writeSnapshot()
    case .gap(let count):
      finishStep()
      frame.number = -1
      write(.gap(time: time, missedEvents: count))
    case .pin(let index, let isOn, let isChange):
      levels[catalogue.devices[index].name] = isOn
      if isChange { follow(.pin(name: catalogue.devices[index].name, time: time, isOn: isOn)) }
    case .bytes(let port, let count, let isSent):
      let bytes = payload.count == count ? Array(payload) : nil
      follow(.port(name: catalogue.devices[port].name, time: time, .bytes(bytes, count: count, isSent: isSent)))
    case .news(let index, let type):
      let (device, text) = (catalogue.devices[index], type.takeDescription(at: address))
      follow(
        device.hasLevel
          ? .note(pin: device.name, time: time, text: text) : .port(name: device.name, time: time, .status(text)))
    case .control(let index, let isChange):
      let value = address.assumingMemoryBound(to: ControlValue.self).move()
      guard let name = catalogue.controls[index]?.name else { return }
      note([name: value.json], of: .controls, at: isChange ? time : nil)
    case .world(let isChange):
      let (old, new) = (
        values[.world], address.assumingMemoryBound(to: WorldNumbers.self).move().mapValues { JSON(floating: $0) }
      )
      let all = old.mapValues { _ in JSON.null }.merging(new) { $1 }
      note(all.filter { old[$0] != $1 }, of: .world, at: isChange ? time : nil)
      // So that a world whose numbers come and go does not fill each snapshot with those that have gone.
      values[.world] = new
      if isChange { writeSnapshotIfDue() }
    case .padding:
      break
    }
  }

  mutating func end(_ ending: Entry.Ending, at time: Instant) {
    finishStep()
    write(.end(time: max(self.time, time), ending))
  }

  private mutating func take(_ address: UnsafeMutableRawPointer, _ coder: Coder) -> JSON? {
    defer { coder.erased.destroy(address) }
    do {
      return try coder.encode(at: address)
    } catch {
      problem = "a value of \(coder.erased.type) is missing from the recording, because it does not encode: \(error)"
      return nil
    }
  }

  private mutating func note(frame json: JSON) {
    pending?.step.changes = frame.json.changes(to: json)
    // A hidden step that changed nothing needs no line, unless a reader is still waiting for an earlier step's frame.
    if pending?.isHidden == true, pending?.step.changes == [], frame.number == number - 1 { pending = nil }
    frame = (json, number)
  }

  /// With no time they get no line of their own, since a snapshot is about to hold them.
  private mutating func note(_ new: [String: JSON], of source: Values.Source, at time: Instant?) {
    var changes = Values()
    changes[source] = new
    values.apply(changes)
    if let time, !new.isEmpty { follow(.values(time: time, changes)) }
  }

  private mutating func finishStep() {
    if let step = pending.take()?.step {
      write(.step(step))
      eventsInOutput += 1
    }
    for entry in followers { write(entry) }
    followers.removeAll(keepingCapacity: true)
  }

  private mutating func follow(_ entry: Entry) {
    if pending == nil { write(entry) } else { followers.append(entry) }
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

extension CustomStringConvertible {
  fileprivate static func takeDescription(at address: UnsafeMutableRawPointer) -> String {
    address.assumingMemoryBound(to: Self.self).move().description
  }
}
