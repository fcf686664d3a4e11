import Glibc
import SprocketKinds

/// One TCP connection, in the place of a tty. Making one blocks, so that is done on a worker.
final class TCPDevice: SerialDevice, Opaque {
  private static let connectMilliseconds: Int32 = 3000
  /// A server that has lost its power sends nothing to say so. With these, the kernel finds out in 25 s.
  private static let options: [(level: Int32, name: Int32, value: Int32)] = [
    (SOL_SOCKET, SO_KEEPALIVE, 1), (tcp, TCP_KEEPIDLE, 10), (tcp, TCP_KEEPINTVL, 5), (tcp, TCP_USER_TIMEOUT, 25_000),
    (tcp, TCP_NODELAY, 1),
  ]
  private static let tcp: Int32 = Int32(IPPROTO_TCP)

  private let file: Descriptor
  private let address: TCPAddress

  private init(owning raw: Int32, address: TCPAddress) {
    file = Descriptor(owning: raw)
    self.address = address
  }

  deinit {
    // A plain close would keep trying to deliver what is left, and a stale command must not arrive later.
    guard unsentCount > 0 else { return }
    var reset = linger(l_onoff: 1, l_linger: 0)
    setsockopt(file.raw, SOL_SOCKET, SO_LINGER, &reset, socklen_t(MemoryLayout<linger>.size))
  }

  // MARK: Connecting

  /// Tries each address that the host has, in the resolver's order.
  static func connect(to address: TCPAddress) throws(DeviceError) -> TCPDevice {
    let list = try resolve(address)
    defer { freeaddrinfo(list) }
    var isForbidden = true
    for entry in sequence(first: list, next: { $0.pointee.ai_next }) {
      switch connect(to: entry.pointee, as: address) {
      case .success(let device): return device
      case .failure(let error): isForbidden = isForbidden && [EPERM, EACCES, EAFNOSUPPORT].contains(error.code)
      }
    }
    guard isForbidden else { throw .absent }
    throw .refused("this process may not connect to \(address); make its package again with this wiring file")
  }

  /// The caller frees the list.
  static func resolve(_ address: TCPAddress) throws(DeviceError) -> UnsafeMutablePointer<addrinfo> {
    var (hints, list): (addrinfo, UnsafeMutablePointer<addrinfo>?) = (addrinfo(), nil)
    (hints.ai_socktype, hints.ai_flags) = (Int32(SOCK_STREAM.rawValue), AI_NUMERICSERV)
    let code = getaddrinfo(address.host, String(address.port), &hints, &list)
    guard code == 0, let list else {
      let reason = String(cString: gai_strerror(code)).lowercased()
      throw .refused("cannot look up \(address.host) (\(reason)); correct 'tcp', or give the address in digits")
    }
    return list
  }

  private static func connect(to entry: addrinfo, as address: TCPAddress) -> Result<TCPDevice, Errno> {
    let type = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    return systemCall { socket(entry.ai_family, type, 0) }.flatMap { raw in
      let device = TCPDevice(owning: raw, address: address)
      return device.reach(entry).map { .failure($0) } ?? .success(device)
    }
  }

  private func reach(_ entry: addrinfo) -> Errno? {
    var size = socklen_t(MemoryLayout<Int32>.size)
    for var option in Self.options { setsockopt(file.raw, option.level, option.name, &option.value, size) }
    if case .failure(let error) = systemCall({ Glibc.connect(file.raw, entry.ai_addr, entry.ai_addrlen) }),
      error.code != EINPROGRESS
    {
      return error
    }
    var (wait, code) = (pollfd(fd: file.raw, events: Int16(POLLOUT), revents: 0), Int32(0))
    guard systemCall({ poll(&wait, 1, Self.connectMilliseconds) }) == .success(1) else { return Errno(ETIMEDOUT) }
    getsockopt(file.raw, SOL_SOCKET, SO_ERROR, &code, &size)
    return code != 0 ? Errno(code) : isOwnAddress(entry) ? Errno(ECONNREFUSED) : nil
  }

  /// Linux connects a socket to itself if it happens to pick the local port that nothing is listening on.
  private func isOwnAddress(_ entry: addrinfo) -> Bool {
    var (own, size) = (sockaddr_storage(), socklen_t(MemoryLayout<sockaddr_storage>.size))
    return withUnsafeMutableBytes(of: &own) { own in
      getsockname(file.raw, own.baseAddress?.assumingMemoryBound(to: sockaddr.self), &size) == 0
        && own.prefix(Int(size)).elementsEqual(
          UnsafeRawBufferPointer(start: entry.ai_addr, count: Int(entry.ai_addrlen)))
    }
  }

  // MARK: Bytes

  var descriptor: Int32 { file.raw }
  var lineErrors: LineErrors? { nil }

  func read(into buffer: UnsafeMutableRawBufferPointer) -> Transfer {
    let result = systemCall { recv(file.raw, buffer.baseAddress, buffer.count, 0) }
    return Transfer(ofRead: result)
  }

  func write(_ bytes: UnsafeRawBufferPointer) -> Transfer {
    Transfer(systemCall { send(file.raw, bytes.baseAddress, bytes.count, Int32(MSG_NOSIGNAL)) })
  }

  var unsentCount: Int {
    var count: Int32 = 0
    file.control(TIOCOUTQ, &count)
    return Int(count)
  }

  func discardInput() {
    // On TCP this flag throws the bytes away, and needs no buffer.
    systemCall { recv(file.raw, nil, Int(Int32.max), Int32(MSG_TRUNC)) }
  }

  func setBaud(_ baud: Int) throws(DeviceError) { throw .refused(address.refusal) }
  func setBreak(_ isOn: Bool) throws(DeviceError) { throw .refused(address.refusal) }
  func setModemLines(_ lines: Serial.ModemLines, to isOn: Bool) throws(DeviceError) { throw .refused(address.refusal) }
  func modemLines() throws(DeviceError) -> Serial.ModemLines { throw .refused(address.refusal) }
}
