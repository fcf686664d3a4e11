import SprocketKinds

/// The sending half of a port: a bounded queue of bytes, with breaks and changes of rate in their places among them.
final class Transmitter: Opaque {
  /// Something that must wait until every byte before it has left the UART.
  enum Action {
    case setBaud(Int)
    case lineBreak(nanoseconds: Int64)
  }

  enum Progress: Equatable {
    case idle
    /// The kernel has no room. Continue when the device is writable.
    case blocked
    /// Continue at this time.
    case paused(until: Instant)
    /// A request is with the worker. Continue when it is done.
    case controlling
    case hungUp
  }

  /// The kernel's own wait for a UART to empty blocks, so it is looked at this often instead.
  private static let drainInterval: Duration = .milliseconds(2)
  /// How often a kernel's queue that is kept short is topped up.
  private static let refillInterval: Duration = .milliseconds(20)

  private let storage: UnsafeMutableRawBufferPointer
  @exclusivity(unchecked) private var queued: Range<Int> = 0..<0
  /// How many bytes have left the queue. An action's position is counted in the same way.
  @exclusivity(unchecked) private var written: Int = 0
  @exclusivity(unchecked) private var actions: RingBuffer<(position: Int, action: Action)> = RingBuffer(capacity: 64)
  @exclusivity(unchecked) private var breakEndsAt: Instant?
  /// The length of a break that has been asked for and has not begun.
  @exclusivity(unchecked) private var breakLength: Int64?
  private let control: PortControl
  private let probe: DeviceProbe
  private let echo: EchoFilter?

  init(capacity: Int, control: PortControl, echo: EchoFilter?, probe: DeviceProbe) {
    self.echo = echo
    self.probe = probe
    storage = .allocate(byteCount: capacity, alignment: 1)
    self.control = control
  }

  deinit {
    storage.deallocate()
  }

  var count: Int { queued.upperBound &- queued.lowerBound }

  /// Queues a whole message, or returns false.
  @inline(__always) func add(_ bytes: UnsafeRawBufferPointer) -> Bool {
    guard bytes.count <= storage.count &- queued.upperBound || makeRoom(for: bytes.count) else { return false }
    guard let source = bytes.baseAddress else { return true }
    (storage.baseAddress.unsafelyUnwrapped + queued.upperBound).copyMessage(from: source, count: bytes.count)
    queued = Range(uncheckedBounds: (queued.lowerBound, queued.upperBound &+ bytes.count))
    return true
  }

  @inline(never) private func makeRoom(for size: Int) -> Bool {
    guard size <= storage.count - count else { return false }
    storage.copyMemory(from: UnsafeRawBufferPointer(rebasing: storage[queued]))
    queued = 0..<count
    return true
  }

  func add(_ action: Action) -> Bool {
    actions.push((written + count, action))
  }

  /// Empties the queue, and returns how many bytes were in it.
  func discard() -> Int {
    defer { queued = 0..<0 }
    while actions.pop() != nil {}
    return count
  }

  /// Forgets a break that was under way on a device that has gone.
  func forgetBreak() {
    (breakLength, breakEndsAt) = (nil, nil)
  }

  /// Does as much as can be done without waiting.
  func flush(to device: any SerialDevice, context: DriverContext) throws -> Progress {
    while true {
      if control.isBusy || breakLength != nil || breakEndsAt != nil, let progress = try attend(to: device, context) {
        return progress
      }
      let sendable = actions.first.map { $0.position - written } ?? count
      if sendable > 0 {
        let allowed = device.queueLimit.map { min(sendable, $0 - device.unsentCount) } ?? sendable
        guard allowed > 0 else { return .paused(until: context.preciseNow + Self.refillInterval) }
        switch device.write(UnsafeRawBufferPointer(rebasing: storage[queued].prefix(allowed))) {
        case .hungUp: return .hungUp
        case .wouldBlock: return .blocked
        case .bytes(let sent):
          let bytes = UnsafeRawBufferPointer(rebasing: storage[queued].prefix(sent))
          probe.note(bytes, isSent: true)
          echo?.expect(bytes, at: context.now)
          written += sent
          queued = sent == count ? 0..<0 : queued.dropFirst(sent)
          if sent < allowed { return .blocked }
          if sent < sendable { continue }
        }
      }
      guard !actions.isEmpty else { return .idle }
      guard device.unsentCount == 0 else { return .paused(until: context.preciseNow + Self.drainInterval) }
      if let (_, action) = actions.pop() { try perform(action, on: device) }
    }
  }

  /// Sees to requests and to a break. Returns nil once bytes may go.
  @inline(never) private func attend(to device: any SerialDevice, _ context: DriverContext) throws -> Progress? {
    try control.proceed(with: device)
    guard !control.isBusy else { return .controlling }
    if let length = breakLength.take(), control.isBreaking {
      breakEndsAt = context.preciseNow.advanced(byNanoseconds: length)
    }
    guard let end = breakEndsAt else { return nil }
    guard context.preciseNow >= end else { return .paused(until: end) }
    breakEndsAt = nil
    try control.add(.lineBreak(isOn: false), for: device)
    return control.isBusy ? .controlling : nil
  }

  private func perform(_ action: Action, on device: any SerialDevice) throws {
    switch action {
    case .setBaud(let baud):
      try control.add(.baud(baud), for: device)
    case .lineBreak(let nanoseconds):
      breakLength = nanoseconds
      try control.add(.lineBreak(isOn: true), for: device)
    }
  }
}
