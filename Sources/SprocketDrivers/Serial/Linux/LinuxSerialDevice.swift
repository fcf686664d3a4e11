import CCrashGuard
import CLinux
import Glibc
import SprocketKinds

/// One open tty.
final class LinuxSerialDevice: SerialDevice, Opaque {
  private let file: Descriptor
  private let path: String
  private let quirks: TTYQuirks
  private var spec: PortSpec
  private var isLocked: Bool = false
  private var guardEntry: OpaquePointer?
  /// The loop does not write, and so does not look at this, while the worker changes the rate.
  private(set) var queueLimit: Int?

  init(path: String, spec: PortSpec) throws(DeviceError) {
    self.path = path
    self.spec = spec
    quirks = TTYQuirks(path: path)
    queueLimit = quirks.queueLimit(byteTime: spec.byteTime(at: spec.baud))
    switch systemCall({ open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) }) {
    case .success(let raw): file = Descriptor(owning: raw)
    case .failure(let error) where [ENOENT, ENODEV, ENXIO, EIO].contains(error.code): throw .absent
    case .failure(let error) where error.code == EBUSY: throw Self.busy(path)
    case .failure(let error): throw .refused(Paths.explain(error, opening: path, usualGroup: "dialout"))
    }
    guard isatty(file.raw) == 1 else {
      throw errno == EIO ? .absent : .refused("\(path) is not a serial port; correct 'device'")
    }
    // Before the settings, so that a second instance cannot disturb the first.
    if spec.isExclusive { try lock() }
    try configure(afterDraining: false)
    try setRS485()
    guardEntry = sprocket_guard_add_port(file.raw)
  }

  deinit {
    if let guardEntry { sprocket_guard_remove(guardEntry) }
    // Not always: on a pty this would also discard what the peer has yet to read.
    if guardEntry != nil, unsentCount > 0 { sprocket_port_abandon(file.raw) }
    if isLocked { file.control(TIOCNXCL) }
  }

  var descriptor: Int32 { file.raw }
  var caution: String? { quirks.caution(for: spec) }

  // MARK: Bytes

  func read(into buffer: UnsafeMutableRawBufferPointer) -> Transfer {
    // With VMIN at 1, an empty queue gives EAGAIN, so zero can only be a hang-up.
    Transfer(ofRead: systemCall { Glibc.read(file.raw, buffer.baseAddress, buffer.count) })
  }

  func write(_ bytes: UnsafeRawBufferPointer) -> Transfer {
    // After a crash on another thread has emptied the port, more bytes would make the exit wait for the peer again.
    guard sprocket_guard_enter() else { return .wouldBlock }
    defer { sprocket_guard_leave() }
    return Transfer(systemCall { Glibc.write(file.raw, bytes.baseAddress, bytes.count) })
  }

  var unsentCount: Int {
    var count: Int32 = 0
    file.control(TIOCOUTQ, &count)
    return Int(count)
  }

  var lineErrors: LineErrors? {
    var counts = serial_icounter_struct()
    guard case .success = file.control(TIOCGICOUNT, &counts) else { return nil }
    let damaged = counts.frame &+ counts.parity &+ counts.overrun &+ counts.buf_overrun
    return LineErrors(breaks: UInt32(bitPattern: counts.brk), damaged: UInt32(bitPattern: damaged))
  }

  func discardInput() {
    systemCall { tcflush(file.raw, TCIFLUSH) }
  }

  // MARK: Settings

  func setBaud(_ baud: Int) throws(DeviceError) {
    guard (1...Int(Int32.max)).contains(baud) else { throw .refused("\(baud) is not a baud rate") }
    let old = spec.baud
    spec.baud = baud
    do {
      // This waits for the UART's own few bytes to leave, which with flow control could be for ever.
      try configure(afterDraining: spec.flowControl == .none)
      queueLimit = quirks.queueLimit(byteTime: spec.byteTime(at: baud))
    } catch {
      spec.baud = old
      try? configure(afterDraining: false)
      throw error
    }
  }

  func setBreak(_ isOn: Bool) throws(DeviceError) {
    // The kernel waits for the UART to empty first, which it would never do.
    if isOn, spec.flowControl == .rtsCts, try !modemLines().contains(.cts) {
      throw .refused("\(path) cannot send a break while the peer holds CTS off")
    }
    try check(file.control(isOn ? TIOCSBRK : TIOCCBRK), "cannot send a break")
  }

  private static let modemBits: [(line: Serial.ModemLines, bit: Int32)] = [
    (.dtr, TIOCM_DTR), (.rts, TIOCM_RTS), (.cts, TIOCM_CTS), (.dsr, TIOCM_DSR), (.carrier, TIOCM_CAR),
    (.ring, TIOCM_RNG),
  ]

  func setModemLines(_ lines: Serial.ModemLines, to isOn: Bool) throws(DeviceError) {
    var bits: Int32 = Self.modemBits.reduce(0) { lines.contains($1.line) ? $0 | $1.bit : $0 }
    try check(file.control(isOn ? TIOCMBIS : TIOCMBIC, &bits), "has no modem lines")
  }

  func modemLines() throws(DeviceError) -> Serial.ModemLines {
    var bits: Int32 = 0
    try check(file.control(TIOCMGET, &bits), "has no modem lines")
    return Self.modemBits.reduce([]) { bits & $1.bit != 0 ? $0.union($1.line) : $0 }
  }

  private static func busy(_ path: String) -> DeviceError {
    .refused("another program has \(path) open; stop it ('fuser \(path)' shows which)")
  }

  /// TIOCEXCL does not stop root, and flock stops only those who ask, so both are taken.
  private func lock() throws(DeviceError) {
    guard case .success = systemCall({ flock(file.raw, LOCK_EX | LOCK_NB) }) else { throw Self.busy(path) }
    file.control(TIOCEXCL)
    isLocked = true
  }

  /// A driver reports success if it took any part of the settings, so they are read back.
  private func configure(afterDraining: Bool) throws(DeviceError) {
    var (wanted, actual) = (sprocket_termios(spec), sprocket_termios())
    try check(systemCall { sprocket_termios_set(file.raw, &wanted, afterDraining) }, "refused its settings")
    try check(systemCall { sprocket_termios_get(file.raw, &actual) }, "did not report its settings")
    if let complaint = wanted.complaint(about: actual) { throw .refused("\(path) \(complaint)") }
  }

  private func setRS485() throws(DeviceError) {
    var current = serial_rs485()
    file.control(TIOCGRS485, &current)
    guard var mode = current.changed(for: spec) else { return }
    try check(
      file.control(TIOCSRS485, &mode),
      """
      has no kernel RS-485 mode; if the adapter switches by itself, remove 'rs485', and if a GPIO switches it, \
      name that as 'rts-gpios' in the device tree
      """)
  }

  private func check(_ result: Result<Int32, Errno>, _ complaint: StaticString) throws(DeviceError) {
    guard case .failure(let error) = result else { return }
    throw error.code == EIO || error.code == ENODEV ? .absent : .refused("\(path) \(complaint) (\(error))")
  }
}

extension Transfer {
  /// A read of nothing is the end of the file.
  init(ofRead result: Result<Int, Errno>) {
    if case .success(0) = result { self = .hungUp } else { self.init(result) }
  }

  init(_ result: Result<Int, Errno>) {
    switch result {
    case .success(let count): self = .bytes(count)
    case .failure(let error):
      precondition(error.code != EBADF && error.code != EFAULT, "a bug must not look like an unplug")
      self = error.code == EAGAIN ? .wouldBlock : .hungUp
    }
  }
}
