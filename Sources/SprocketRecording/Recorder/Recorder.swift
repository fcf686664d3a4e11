import SprocketCore
import SprocketKinds

package typealias WorldNumbers = [String: Double]

/// The loop's side of a full recording, for `--record` or a monitor. It only copies values into a ring, so it never blocks and never allocates.
package final class Recorder: Driver, LoopTap, TrafficListener {
  /// How long after a step whose frame was not taken the frame is tried again.
  private static let catchUpDelay: Duration = .milliseconds(100)

  package let writer: RecordingWriter
  private let ring: RecordRing
  private let lastStep: LastStep
  private let frame: ErasedValue
  private let eventType: ErasedType
  private let catalogue: Catalogue
  private let probes: [DeviceProbe]
  private let controls: Controls?
  private let world: (() -> WorldNumbers)?
  /// In virtual time there is no hurry, so the loop does the writer's work when that falls behind.
  private let missesNothing: Bool

  @exclusivity(unchecked) private var context: DriverContext?
  @exclusivity(unchecked) private var number: Int = 0
  @exclusivity(unchecked) private var isBehind: Bool = false
  @exclusivity(unchecked) private var missedEvents: Int = 0
  @exclusivity(unchecked) private var owesFrame: Bool = false
  @exclusivity(unchecked) private var holdsLastStep: Bool = false
  @exclusivity(unchecked) private var isCatchingUp: Bool = false
  /// Every event that has been missed.
  package private(set) var missedCount: Int = 0

  /// Starts recording a loop whose drivers have started.
  /// - Parameter world: Reads the numbers of a simulation's world. Call `worldDidStep` to have them read again.
  package init(
    of loop: Loop, probes: [DeviceProbe], world: (() -> WorldNumbers)? = nil, header: Header, missesNothing: Bool,
    log: Log
  ) throws {
    frame = loop.program.frame
    eventType = loop.program.eventType
    catalogue = Catalogue(loop.program, probes)
    self.probes = probes
    controls = catalogue.controls.isEmpty ? nil : loop.controls
    self.world = world
    self.missesNothing = missesNothing
    ring = RecordRing()
    lastStep = LastStep(of: loop.program)
    number = loop.statistics.eventCount
    var header = header
    header.time = loop.now
    var transcript = Transcript(catalogue, header: header)
    transcript.skip(to: number, at: loop.now)
    for (index, probe) in probes.enumerated() where catalogue.devices[index].isShown && probe.hasLevel {
      if let isOn = probe.tally.isOn { transcript.add(pin: index, isOn: isOn, isChange: false, at: loop.now) }
    }
    for (index, value) in (controls?.values ?? []).enumerated() {
      transcript.add(value, ofControl: index, isChange: false, at: loop.now)
    }
    transcript.add(world: world?() ?? [:], isChange: false, at: loop.now)
    let encoder = try RingEncoder(of: loop.program, continuing: transcript)
    writer = try RecordingWriter(ring: ring, lastStep: lastStep, encoder: encoder, log: log)
    try loop.startHelper(self)
    listen(to: loop, probes, as: catalogue)
    controls?.observe { [weak self] index, value in self?.push(value, ofControl: index, isChange: true) }
  }

  // MARK: The loop

  package func start(_ context: DriverContext) {
    self.context = context
  }

  package func frameWillChange(by event: UnsafeRawPointer?, from wire: Int?, now: Instant, occurred: Instant) {
    if missesNothing, ring.count > RecordRing.capacity / 2 || !writer.wantsFrame { writer.drain() }
    if isBehind { resume(at: now) }
    number &+= 1
    let event = (wire.map { catalogue.wires[$0].isDisclosed } ?? true) ? event : nil
    let label = RecordRing.Label.step(number: number, wire: wire, occurred: occurred, hasEvent: event != nil)
    if !push(label, at: now, size: eventType.stride, fill: { if let event { eventType.copy(event, $0) } }) {
      missedEvents &+= 1
      missedCount &+= 1
    }
    let isLagging = isBehind || ring.count > RecordRing.capacity / 8
    if isLagging {
      lastStep.hold(label, number: number, at: now, frame: frame.address, event: event)
    } else if holdsLastStep {
      lastStep.release()
    }
    holdsLastStep = isLagging
  }

  package func frameDidChange() {
    owesFrame = !(writer.wantsFrame && pushFrame(as: .frame))
    if owesFrame { catchUpLater() }
  }

  package func wake(deadline id: Int, _ context: DriverContext) {
    isCatchingUp = false
    catchUp(at: context.now)
    if isBehind || owesFrame { catchUpLater() }
  }

  package func stop(_ context: DriverContext) {
    for probe in probes { probe.listener = nil }
    // The ring needs room for the last frame, but a disk that has hung must not hold up the stop.
    if isBehind || owesFrame, writer.waitUntilWritten() { catchUp(at: context.now) }
    self.context = nil
  }

  // MARK: Devices

  package func device(_ index: Int, became isOn: Bool, at time: Instant?) {
    guard let time = time ?? context?.preciseNow else { return }
    push(.pin(index: index, isOn: isOn, isChange: true), at: time, size: 0) { _ in }
  }

  package func device(_ index: Int, carried bytes: UnsafeRawBufferPointer, isSent: Bool) {
    guard let time = context?.now else { return }
    let size = catalogue.devices[index].isDisclosed ? bytes.count : 0
    push(.bytes(device: index, count: bytes.count, isSent: isSent), at: time, size: size) {
      if let start = bytes.baseAddress { $0.copyMemory(from: start, byteCount: size) }
    }
  }

  package func device<News: CustomStringConvertible & Sendable>(_ index: Int, reported news: News) {
    guard let time = context?.now else { return }
    push(.news(device: index, type: News.self), at: time, size: MemoryLayout<News>.size) {
      $0.initializeMemory(as: News.self, to: news)
    }
  }

  // MARK: Controls and the world

  package func worldDidStep(at time: Instant) {
    guard context != nil else { return }
    // A world can take any number of steps between two events.
    if missesNothing, ring.count > RecordRing.capacity / 16 { writer.drain() }
    pushWorld(at: time, isChange: true)
  }

  private func pushWorld(at time: Instant, isChange: Bool) {
    guard let world else { return }
    push(.world(isChange: isChange), at: time, size: MemoryLayout<WorldNumbers>.size) {
      $0.initializeMemory(as: WorldNumbers.self, to: world())
    }
  }

  private func push(_ value: ControlValue, ofControl index: Int, isChange: Bool) {
    guard let time = context?.now, catalogue.controls[index] != nil else { return }
    push(.control(index: index, isChange: isChange), at: time, size: MemoryLayout<ControlValue>.size) {
      $0.initializeMemory(as: ControlValue.self, to: value)
    }
  }

  // MARK: Falling behind

  /// After one record has been refused, so is every other until `resume`, so that the gap is one piece.
  @inline(__always) @discardableResult
  private func push(_ label: RecordRing.Label, at time: Instant, size: Int, fill: (UnsafeMutableRawPointer) -> Void)
    -> Bool
  {
    guard !isBehind, ring.push(label, at: time, size: size, fill: fill) else {
      isBehind = true
      catchUpLater()
      return false
    }
    writer.nudge()
    return true
  }

  private func pushFrame(as label: RecordRing.Label) -> Bool {
    guard let now = context?.now else { return false }
    return push(label, at: now, size: frame.type.stride) {
      frame.type.copy(frame.address, $0)
      writer.noteFrame()
    }
  }

  private func catchUpLater() {
    guard !isCatchingUp, let context else { return }
    isCatchingUp = true
    context.setDeadline(context.now + Self.catchUpDelay)
  }

  private func catchUp(at now: Instant) {
    if isBehind { resume(at: now) }
    if owesFrame, writer.wantsFrame { owesFrame = !pushFrame(as: .snapshot(number: number)) }
  }

  private func resume(at now: Instant) {
    guard ring.count < RecordRing.capacity / 4 else { return }
    isBehind = false
    push(.gap(missedEvents: missedEvents), at: now, size: 0) { _ in }
    missedEvents = 0
    for index in probes.indices where catalogue.devices[index].isShown {
      guard let isOn = probes[index].tally.isOn else { continue }
      push(.pin(index: index, isOn: isOn, isChange: false), at: now, size: 0) { _ in }
    }
    for (index, value) in (controls?.values ?? []).enumerated() { push(value, ofControl: index, isChange: false) }
    pushWorld(at: now, isChange: false)
    owesFrame = !pushFrame(as: .snapshot(number: number))
  }
}
