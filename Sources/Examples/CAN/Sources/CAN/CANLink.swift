import SprocketKinds

/// One interface while the app runs: its socket, the frames that are waiting to go, and the news for the app.
final class CANLink {
  private static let queueLimit: Int = 256
  /// A full controller still polls as writable, so only a timer can wait for room.
  private static let retryInterval: Duration = .milliseconds(5)

  var isReadable: Bool = false
  private let device: Device<CANBus>
  private let context: DriverContext
  private var connector: Connector<any CANSocket>?
  private var socket: (any CANSocket)?
  private var waiting: [CANFrame] = []
  /// What the app last heard of the connection, and the counts that it has yet to hear.
  private var toldConnected: Bool?
  private var hasTried: Bool = false
  private var unsent: Int = 0
  private var toldOverflows: Int = 0

  init(_ device: Device<CANBus>, _ context: DriverContext) throws {
    (self.device, self.context) = (device, context)
    waiting.reserveCapacity(Self.queueLimit)
    let connector = Connector(on: try DeviceWorker(context)) { [spec = device.spec, simulated = device.simulated] in
      simulated?.open() ?? LinuxCANSocket.open(spec)
    } report: { [weak self] in
      try self?.take($0)
    }
    connector.triesDuringStart = true
    self.connector = connector
    try context.startHelper(connector)
  }

  func close() {
    if let socket = socket.take() { context.unwatch(socket.descriptor) }
    if !waiting.isEmpty { log(.warning, "stopped with \(waiting.count) frames unsent") }
  }

  func send(_ frames: [CANFrame]) throws {
    for frame in frames {
      if socket != nil, waiting.count < Self.queueLimit { waiting.append(frame) } else { drop(frame) }
    }
    while let socket, let frame = waiting.first {
      // Nothing may follow the safe frame.
      switch device.latch.unlessSafe({ socket.write(frame) }) {
      case .done: note(waiting.removeFirst(), isSent: true)
      case .later: return context.setDeadline(context.now + Self.retryInterval)
      case .lost: return try disconnect()
      case nil: return
      }
    }
  }

  func nextEvent() throws -> CAN.Event? {
    if hasTried, toldConnected != (socket != nil) {
      toldConnected = socket != nil
      return .connected(socket != nil)
    }
    if unsent > 0 {
      defer { unsent = 0 }
      return .unsent(count: unsent)
    }
    guard isReadable, let socket else { return nil }
    switch socket.read() {
    case .done(let frame):
      note(frame, isSent: false)
      return .received(frame)
    case .lost:
      try disconnect()
      return try nextEvent()
    case .later:
      let missed = socket.overflowCount - toldOverflows
      (isReadable, toldOverflows) = (false, toldOverflows + missed)
      guard missed > 0 else { return nil }
      device.probe.note(lostInput: 0)
      device.probe.noteFailure()
      return .missed(count: missed)
    }
  }

  private func take(_ result: Result<any CANSocket, DeviceError>) throws {
    hasTried = true
    switch result {
    case .success(let opened):
      try context.watch(opened.descriptor, for: .reading)
      (socket, toldOverflows) = (opened, 0)
      note("connected", .info, "connected to \(device.spec.interface)")
    case .failure(.absent): note("absent", .warning, "waiting for \(device.spec.interface), which is not there")
    case .failure(.refused(let reason)): note("unavailable", .error, reason)
    }
  }

  /// Always closes the socket. If the interface is removed and made again, an old socket never sees the new one.
  private func disconnect() throws {
    guard let socket = socket.take() else { return }
    context.unwatch(socket.descriptor)
    connector?.close(socket)
    for frame in waiting { drop(frame) }
    waiting.removeAll(keepingCapacity: true)
    device.probe.noteDisconnection()
    note("absent", .warning, "\(device.spec.interface) is down, or has gone")
    try connector?.reconnect()
  }

  private func drop(_ frame: CANFrame) {
    unsent += 1
    device.probe.note(lostOutput: frame.line.count)
    context.markReady()
  }

  private func note(_ frame: CANFrame, isSent: Bool) {
    frame.line.withBytes { device.probe.note(UnsafeRawBufferPointer($0), isSent: isSent) }
  }

  private func note(_ state: StaticString, _ level: Log.Level, _ message: String) {
    device.probe.note(state: state)
    device.probe.note(news: state)
    log(level, message)
    context.markReady()
  }

  private func log(_ level: Log.Level, _ message: String) {
    context.log(level, "can '\(device.spec.name)': \(message)")
  }
}
