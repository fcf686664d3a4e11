import SprocketKinds

/// A USB adapter that is plugged in, or a header UART that is turned on.
package struct FoundPort: Encodable {
  package let device: String
  /// The line of a wiring file that finds it.
  package let setting: String
  var vendor: String?
  var product: String?
  var serial: String?
  var path: String?

  package static func all(on host: DeviceHost) -> [FoundPort] {
    let adapters = host.serial.usbAdapters().sorted { $0.path < $1.path }
    return (Machine.this(isLive: false).board.map(uarts(of:)) ?? [])
      + adapters.map { adapter in
        let identity = adapter.identity
        return FoundPort(
          device: adapter.path, setting: "usb = \(identity.shortestUnique(among: adapters.map(\.identity)))",
          vendor: identity.vendor?.padded(to: 4, radix: 16), product: identity.product?.padded(to: 4, radix: 16),
          serial: identity.serial, path: identity.path)
      }
  }

  /// Those that reach the header, each once.
  private static func uarts(of board: BoardDescription) -> [FoundPort] {
    let finder = UARTFinder()
    return board.uartNames.reduce(into: []) { found, name in
      guard let uart = HeaderUART(named: name, on: board), case let paths = finder.paths(of: uart), paths.count == 1,
        Paths.resolve(paths[0]) != nil, finder.reachesHeader(paths[0], as: uart),
        !found.contains(where: { $0.device == paths[0] })
      else { return }
      found.append(FoundPort(device: paths[0], setting: "uart = \"\(name)\""))
    }
  }
}

extension USBIdentity {
  /// The socket is named only if nothing else tells the adapter apart, since that ties it to the socket.
  fileprivate func shortestUnique(among all: [USBIdentity]) -> USBIdentity {
    let isPlain = serial.map { !$0.isEmpty && $0.utf8.escaped == $0 } ?? false
    var short = USBIdentity(vendor: vendor, product: product, serial: isPlain ? serial : nil)
    if all.contains(where: { $0.path == path && $0.interface != interface }) { short.interface = interface }
    if all.count(where: short.matches) > 1 { short.path = path }
    return short
  }
}
