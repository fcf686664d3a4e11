import SprocketKinds

/// The state of one port: it joins the connector, the receiver and the transmitter, and applies back-pressure.
final class PortLink: Driver {
  private enum State {
    case away
    /// Open, but given time to boot.
    case settling
    case connected
    /// Closed, with messages from before still to hand over.
    case closing(unsent: Int)
  }

  private struct OpenedPort {
    let device: any SerialDevice
    var path: String = ""
  }

  private enum DeadlineID {
    static let settle: Int = 0
    static let gap: Int = 1
    static let transmit: Int = 2
    static let endings: Int = 3
  }

  /// How long a stop waits for last messages to leave, for all ports together.
  private static let farewell: Duration = .milliseconds(500)

  private let spec: PortSpec
  private let framer: any Framer
  private let queue: Serial.Queue
  private let congestedAbove: Int
  private let host: DeviceHost
  private let owner: DriverContext
  private let news: PortNews
  private let probe: DeviceProbe
  private let control: PortControl
  private var connector: Connector<OpenedPort>?
  private let receiver: Receiver
  private let transmitter: Transmitter
  private let echo: EchoFilter?
  @exclusivity(unchecked) private var advice: FramingAdvice

  @exclusivity(unchecked) private var context: DriverContext?
  @exclusivity(unchecked) private var device: (any SerialDevice)?
  @exclusivity(unchecked) private var state: State = .away
  @exclusivity(unchecked) private var progress: Transmitter.Progress = .idle
  @exclusivity(unchecked) private var isCongested: Bool = false
  @exclusivity(unchecked) private var awaitsEndOfTurn: Bool = false
  @exclusivity(unchecked) private var levels: Serial.Model.Summary = Serial.Model().summary
  /// The rate at which what is sent next will leave.
  private var baud: Int
  private var hasWarnedOfLateBaud: Bool = false
  /// The counts as last seen. Nil for a device that keeps none.
  @exclusivity(unchecked) private var lineErrors: LineErrors?

  init(_ port: Device<PortSpec>, framer: any Framer, queue: Serial.Queue, owner: DriverContext) throws {
    (spec, probe) = (port.spec, port.probe)
    self.framer = framer
    self.queue = queue
    congestedAbove = queue.capacity / 4
    self.owner = owner
    host = try owner.host
    news = PortNews(name: spec.name, owner: owner)
    control = PortControl(news: news)
    baud = spec.baud
    advice = FramingAdvice(framer: framer, news: news)
    echo = spec.echoes ? EchoFilter(news: news) : nil
    receiver = Receiver(framer: framer, echo: echo, probe: probe)
    transmitter = Transmitter(capacity: queue.capacity, control: control, echo: echo, probe: probe)
  }

  private var connectedDevice: (any SerialDevice)? {
    if case .connected = state { device } else { nil }
  }

  private var isPaused: Bool { isCongested && queue.pausesInput }

  var byteTime: Duration { spec.byteTime(at: baud) }
  var isNetwork: Bool { spec.isNetwork }

  // MARK: Connecting

  func start(_ context: DriverContext) throws {
    self.context = context
    let (worker, spec, hardware) = (try DeviceWorker(context), spec, host.serial)
    control.start(on: worker, waking: context)
    let connector = Connector(on: worker) {
      Self.open(spec, on: hardware)
    } report: { [unowned self] in
      try take($0, context)
    }
    // A name can take a minute to look up, and udev knows nothing of servers.
    if !spec.isNetwork { (connector.makeMonitor, connector.triesDuringStart) = (hardware.monitor, true) }
    self.connector = connector
    try context.startHelper(connector)
  }

  private static func open(_ spec: PortSpec, on hardware: any SerialHardware) -> Result<OpenedPort, DeviceError> {
    do {
      let path = try hardware.locate(spec.device)
      return .success(OpenedPort(device: try hardware.open(path, spec), path: path))
    } catch {
      return .failure(error)
    }
  }

  private func take(_ result: Result<OpenedPort, DeviceError>, _ context: DriverContext) throws {
    switch result {
    case .success(let opened):
      try adopt(opened.device, path: opened.path, context)
    case .failure(.absent):
      let advice = spec.uart?.setup.map { "; \($0)" } ?? ""
      news.log(
        .warning, "waiting for \(spec.device), which \(isNetwork ? "takes no connection" : "is not there")\(advice)")
      news.post(.absent)
    case .failure(.refused(let reason)):
      news.log(.error, reason)
      news.post(.unavailable)
    }
  }

  private func adopt(_ device: any SerialDevice, path: String, _ context: DriverContext) throws {
    self.device = device
    state = .settling
    news.log(.info, "opened \(path)")
    if let caution = device.caution { news.log(.warning, caution) }
    echo?.reset()
    noteRate()
    if let baud = levels.baud { try control.add(.baud(baud), for: device) }
    try set(.dtr, to: levels.dtr)
    try set(.rts, to: levels.rts)
    guard spec.settle > .zero else { return try connect(context) }
    try context.watch(device.descriptor, for: [])
    context.setDeadline(context.now + spec.settle, id: DeadlineID.settle)
  }

  private func connect(_ context: DriverContext) throws {
    if spec.flushesOnOpen { device?.discardInput() }
    lineErrors = device?.lineErrors
    state = .connected
    news.post(.connected)
    try updateInterest(context)
  }

  /// Closes at once: while the old descriptor is open, a returning adapter gets another name.
  private func disconnect(_ context: DriverContext) throws {
    guard let device = device.take() else { return }
    context.unwatch(device.descriptor)
    connector?.close(OpenedPort(device: device))
    try control.proceed(with: nil)
    for id in [DeadlineID.settle, DeadlineID.gap, DeadlineID.transmit] { context.cancelDeadline(id: id) }
    transmitter.forgetBreak()
    progress = .idle
    setCongested(false)
    let unsent = transmitter.discard()
    news.log(.warning, "the device has gone" + (unsent > 0 ? ", with \(unsent) bytes unsent" : ""))
    guard case .connected = state else { return try goAway() }
    state = .closing(unsent: unsent)
    owner.markReady()
  }

  func reconnect() throws {
    if let context { try disconnect(context) }
  }

  private func goAway() throws {
    state = .away
    try connector?.reconnect()
  }

  func stop(_ context: DriverContext) {
    if let device = connectedDevice {
      let limit = context.now + Self.farewell
      while let progress = try? transmitter.flush(to: device, context: context), progress != .hungUp,
        progress != .idle || device.unsentCount > 0, context.preciseNow < limit
      {
        host.pause(for: .milliseconds(2))
      }
      let unsent = transmitter.discard() + device.unsentCount
      if unsent > 0 { news.log(.warning, "stopped with \(unsent) bytes unsent") }
    }
    if let device = device.take() { context.unwatch(device.descriptor) }
    state = .away
  }

  // MARK: Waking

  func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) throws {
    if readiness.contains(.writing) { try flush() }
    if readiness.contains(.hangUp) {
      // What came before the hang-up is still read, unless input is held up, when the poller would spin meanwhile.
      if connectedDevice == nil || isPaused { return try disconnect(context) }
      if receiver.canRead, try !read(context) { try disconnect(context) }
    } else if readiness.contains(.reading), receiver.canRead {
      _ = try read(context)
    }
  }

  func wake(deadline id: Int, _ context: DriverContext) throws {
    switch id {
    case DeadlineID.settle: try connect(context)
    case DeadlineID.transmit: try flush()
    case DeadlineID.endings: advice.checkEndings()
    default:
      // The loop may be late, so the line was silent only if the kernel has nothing either.
      guard receiver.canRead else { return restartGap(context) }
      guard try !read(context), connectedDevice != nil else { return }
      receiver.hasSeenGap = true
      owner.markReady()
    }
  }

  /// Writing here, and not for each event, makes one system call of a turn's replies.
  func wake(notice: Notice, _ context: DriverContext) throws {
    if notice == .turnEnded { awaitsEndOfTurn = false } else { try control.proceed(with: device) }
    if progress == .idle || progress == .controlling { try flush() }
    guard let old = lineErrors, let new = connectedDevice?.lineErrors, new != old else { return }
    lineErrors = new
    if new.breaks != old.breaks { news.post(.breakReceived.counting(Int(new.breaks &- old.breaks))) }
    if new.damaged != old.damaged { news.post(.lineErrors.counting(Int(new.damaged &- old.damaged))) }
  }

  // MARK: Receiving

  /// Returns whether any bytes came.
  private func read(_ context: DriverContext) throws -> Bool {
    guard let device = connectedDevice else { return false }
    switch receiver.read(from: device) {
    case .wouldBlock:
      return false
    case .hungUp:
      try disconnect(context)
      return false
    case .bytes:
      restartGap(context)
      if advice.watchesEndings, let wait = advice.note(receiver.unparsed) {
        context.setDeadline(context.now + wait, id: DeadlineID.endings)
      }
      if lineErrors != nil { context.wakeAtEndOfTurn() }
      owner.markReady()
      return true
    }
  }

  private func restartGap(_ context: DriverContext) {
    // From after the read: the loop's own time may be older than the bytes.
    if let gap = receiver.timedGap { context.setDeadline(context.preciseNow + gap, id: DeadlineID.gap) }
  }

  @inline(__always) func nextEvent() throws -> Serial.Event? {
    if news.isEmpty, !isPaused, let line = receiver.wholeLine() { return .received(line) }
    return try takeAndNoteEvent()
  }

  @inline(never) private func takeAndNoteEvent() throws -> Serial.Event? {
    let event = try takeEvent()
    if case .status(let status) = event { probe.note(status) }
    return event
  }

  func discardPartialMessage() {
    if case .status(let status) = receiver.abandon() { probe.note(status) }
  }

  private func takeEvent() throws -> Serial.Event? {
    if let status = news.next() { return .status(status) }
    guard !isPaused else { return nil }
    if let event = receiver.next() { return event }
    guard case .closing(let unsent) = state else { return nil }
    if let event = receiver.abandon() { return event }
    try goAway()
    return .status(.disconnected.counting(unsent))
  }

  // MARK: Sending

  @inline(__always) func apply(_ model: inout Serial.Model) throws {
    if model.summary != levels { try applyLevels(of: &model) }
    try model.forEachCommand { command, bytes in
      if command == .bytes { try send(bytes) } else { try perform(command, bytes) }
    }
    if !awaitsEndOfTurn { flushAtEndOfTurn() }
  }

  @inline(never) private func applyLevels(of model: inout Serial.Model) throws {
    if model.baud != levels.baud, !model.switchesBaud { changeBaud(to: model.baud ?? spec.baud) }
    if model.dtr != levels.dtr { try set(.dtr, to: model.dtr) }
    if model.rts != levels.rts { try set(.rts, to: model.rts) }
    levels = model.summary
  }

  @inline(never) private func flushAtEndOfTurn() {
    awaitsEndOfTurn = true
    context?.wakeAtEndOfTurn()
  }

  @inline(never) private func perform(_ command: Serial.Model.Command, _ bytes: UnsafeRawBufferPointer) throws {
    switch command {
    case .bytes:
      try send(bytes)
    case .framed:
      guard let wire = framer.encode(ByteString(bytes)) else { return drop(bytes.count) }
      try wire.withBytes { try send(UnsafeRawBufferPointer($0)) }
    case .baud:
      changeBaud(to: Serial.Model.baud(in: bytes) ?? spec.baud)
    case .lateBaud:
      guard !hasWarnedOfLateBaud else { return }
      hasWarnedOfLateBaud = true
      news.log(
        .warning, "'baud' was set after a send, which leaves at the new rate too; to send first, use switchBaud(to:)")
    case .lineBreak:
      let action = Transmitter.Action.lineBreak(nanoseconds: bytes.loadUnaligned(as: Int64.self))
      if connectedDevice == nil || !transmitter.add(action) { news.post(.dropped) }
    case .modemLines:
      guard let device = connectedDevice else { return news.post(.dropped) }
      try control.add(.readLines, for: device)
    }
  }

  @inline(__always) private func send(_ bytes: UnsafeRawBufferPointer) throws {
    guard case .connected = state, transmitter.add(bytes) else { return drop(bytes.count) }
    if transmitter.count > congestedAbove, !isCongested { try relieve() }
  }

  @inline(never) private func drop(_ count: Int) {
    news.post(.dropped.counting(count))
  }

  @inline(never) private func relieve() throws {
    if progress == .idle { try flush() }
    guard let context, transmitter.count > congestedAbove else { return }
    setCongested(true)
    try updateInterest(context)
  }

  private func noteRate() {
    echo?.byteTime = byteTime
    advice.checkGap(byteTime: byteTime)
  }

  @inline(never) private func changeBaud(to baud: Int) {
    guard baud != self.baud else { return }
    self.baud = baud
    noteRate()
    guard device != nil, !transmitter.add(.setBaud(baud)) else { return }
    // So many changes are waiting that this one has no place. Bytes must not leave at the wrong rate, so they go.
    drop(transmitter.discard())
    _ = transmitter.add(.setBaud(baud))
  }

  @inline(never) private func set(_ line: Serial.ModemLines, to isOn: Bool?) throws {
    if let device, let isOn { try control.add(.setLines(line, isOn: isOn), for: device) }
  }

  private func flush() throws {
    guard let device, let context else { return }
    let old = (progress, isCongested)
    progress = try transmitter.flush(to: device, context: context)
    if progress == .hungUp { return try disconnect(context) }
    if case .paused(let time) = progress { context.setDeadline(time, id: DeadlineID.transmit) }
    if transmitter.count <= queue.capacity / 8 { setCongested(false) }
    if (progress, isCongested) != old { try updateInterest(context) }
  }

  private func setCongested(_ isCongested: Bool) {
    guard isCongested != self.isCongested else { return }
    self.isCongested = isCongested
    news.post(isCongested ? .congested : .drained, undoing: isCongested ? .drained : .congested)
  }

  private func updateInterest(_ context: DriverContext) throws {
    guard let device = connectedDevice else { return }
    var interest: Readiness = isPaused ? [] : .reading
    if progress == .blocked { interest.insert(.writing) }
    try context.watch(device.descriptor, for: interest)
  }
}
