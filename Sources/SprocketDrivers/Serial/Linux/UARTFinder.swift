import SprocketKinds

/// Finds a board's UARTs by their controllers, since the numbers of ttys differ from one system to the next.
struct UARTFinder {
  private struct TTY {
    let path: String
    /// Its folder in sysfs, and that of the device-tree controller above it.
    let folder: String
    let controller: String?
  }

  private let ttys: [TTY] = Sysfs.entries(of: "class/tty", startingWith: "tty").compactMap { name, folder in
    guard name.dropFirst(3).first?.isUppercase == true else { return nil }
    // From Linux 6.5, two devices of the serial core lie between a controller and its "tty" folder.
    let parents = sequence(first: folder, next: Paths.parent(of:)).dropFirst(2).prefix(3)
    return TTY(
      path: "/dev/\(name)", folder: folder, controller: parents.first { Paths.resolve($0 + "/of_node") != nil })
  }

  /// The paths that it has now: none if it is off, and two if nothing tells which of them is on the header.
  func paths(of uart: HeaderUART) -> [String] {
    uart.choices.compactMap(path(of:)).filter { !uart.isHeader || reachesHeader($0, as: uart) }
  }

  /// False if the device tree gives it other pins, as a Pi's does for the UART that serves Bluetooth.
  func reachesHeader(_ path: String, as uart: HeaderUART) -> Bool {
    let lines = ttys.first { $0.path == path }?.controller.map(DeviceTree.lines(routedTo:)) ?? []
    return lines.isEmpty || uart.txOffset.map(lines.contains) ?? true
  }

  private func path(of uart: BoardDescription.UART) -> String? {
    guard let name = uart.controller else { return uart.device }
    if let own = ttys.first(where: { $0.controller.map { Sysfs.device(at: $0, isCalled: name) } == true }) {
      return own.path
    }
    // The usual path will do, unless it is known to be another controller's, or a spare port with nothing behind it.
    guard let usual = ttys.first(where: { $0.path == uart.device }) else {
      return uart.device.flatMap { Paths.resolve($0) == nil ? nil : $0 }
    }
    return usual.controller == nil && SysfsFile.line(at: usual.folder + "/type") != "0" ? usual.path : nil
  }
}
