import SprocketKinds

extension PortSpec {
  package init(name: String, table: WiringTable, board: BoardChoice) {
    let device = Self.device(of: name, in: table, board: board)
    self.init(name: name, device: device ?? .path(name))
    hasDevice = device != nil
    baud = table["baud"]?.integer(in: 1...100_000_000) ?? baud
    if let mode = table["mode"].flatMap(Self.mode) { (dataBits, parity, stopBits) = mode }
    flowControl =
      table["flow"]?.choice([
        "none|off": PortSpec.FlowControl.none, "rts-cts|rts/cts|hardware": .rtsCts,
        "xon-xoff|xon/xoff|software": .xonXoff,
      ]) ?? .none
    let rs485 = table["rs485"]
    self.rs485 = rs485.flatMap(Self.rs485)
    if let rs485, self.rs485 != nil, flowControl == .rtsCts {
      rs485.error("RS-485 and RTS/CTS flow control both need RTS", fix: "remove one of the two", atKey: true)
    }
    clearsRS485 = rs485 != nil && self.rs485 == nil
    echoes = table["echo"]?.flag() ?? false
    for key in isNetwork ? ["baud", "mode", "flow", "rs485", "exclusive", "dtr-on-close"] : [] {
      table[key]?.warning(
        "\(key.quoted) does nothing on a TCP connection", fix: "remove it, and set the line up on the server")
    }
    isExclusive = table["exclusive"]?.flag() ?? true
    dropsDTROnClose = table["dtr-on-close"]?.choice(["drop": true, "keep": false]) ?? true
    flushesOnOpen = table["flush-on-open"]?.flag() ?? false
    settle = table["settle"]?.duration() ?? .zero
  }

  private static func device(of name: String, in table: WiringTable, board: BoardChoice) -> PortSpec.Device? {
    let (path, uart, usb, tcp) = (table["device"], table["uart"], table["usb"], table["tcp"])
    guard [path, uart, usb, tcp].compactMap({ $0 }).count == 1 else {
      table.error(
        "port \(name.quoted) must name its device in exactly one way",
        fix: "give device = \"/dev/ttyAMA0\", uart = \"header\", usb = { vendor = \"0403\", product = \"6001\" } "
          + "or tcp = \"192.0.2.7:502\"")
      return nil
    }
    if let tcp {
      guard let text = tcp.text(like: "192.0.2.7:502") else { return nil }
      return TCPAddress(text).map(PortSpec.Device.tcp)
        ?? tcp.reject("write a host and a port, such as \"192.0.2.7:502\", \"gateway:502\" or \"[2001:db8::7]:502\"")
    }
    if let usb { return identity(usb).map(PortSpec.Device.usb) }
    if let uart { return Self.uart(uart, on: board).map(PortSpec.Device.uart) }
    return path?.text(like: "/dev/ttyAMA0").map(PortSpec.Device.path)
  }

  private static func uart(_ entry: WiringValue, on choice: BoardChoice) -> HeaderUART? {
    guard let text = entry.text(like: "header"), let board = choice.board(for: entry) else { return nil }
    guard let uart = HeaderUART(named: text, on: board) else {
      return entry.reject(
        board.uarts.isEmpty ? "give 'device' instead" : "\(board.titleWithArticle) has \(board.uartNames.alternatives)")
    }
    return uart.choices.contains { $0.device != nil || $0.controller != nil }
      ? uart : entry.reject("its device path on \(board.titleWithArticle) is not known; give 'device' instead")
  }

  private static func identity(_ entry: WiringValue) -> USBIdentity? {
    let example = "usb = { vendor = \"0403\", product = \"6001\", serial = \"A1B2\" }"
    guard let table = entry.table(like: example) else { return nil }
    defer { table.rejectUnknownKeys() }
    guard !table.members.isEmpty else { return entry.reject("write \(example)") }
    return USBIdentity(
      vendor: table["vendor"].flatMap(usbNumber), product: table["product"].flatMap(usbNumber),
      serial: table["serial"]?.text(like: "A1B2"), path: table["path"]?.text(like: "1-1.2"),
      interface: table["interface"]?.integer(in: 0...255))
  }

  /// A vendor or product number, which is always hexadecimal. A bare 6001 is read as `lsusb` shows it.
  private static func usbNumber(_ entry: WiringValue) -> UInt16? {
    var digits = entry.scalarText?.lowercased() ?? ""
    if !entry.isText { digits = entry.sourceText.lowercased() }
    if digits.hasPrefix("0x") { digits.removeFirst(2) }
    guard digits.allSatisfy(\.isHexDigit), let number = UInt16(digits, radix: 16) else {
      return entry.reject("write four hexadecimal digits as 'lsusb' shows them, such as \"0403\"")
    }
    return number
  }

  private static func mode(_ entry: WiringValue) -> (dataBits: Int, parity: PortSpec.Parity, stopBits: Int)? {
    let parities: [Character: PortSpec.Parity] = ["n": .none, "e": .even, "o": .odd, "m": .mark, "s": .space]
    let parts = Array((entry.scalarText ?? "").folded.filter { $0 != "," && $0 != "/" })
    guard parts.count == 3, let dataBits = Int(String(parts[0])), (5...8).contains(dataBits),
      let parity = parities[parts[1]], let stopBits = Int(String(parts[2])), (1...2).contains(stopBits)
    else {
      return entry.reject(
        "write data bits (5 to 8), parity (N, E, O, M or S) and stop bits (1 or 2) in quotes: \"8N1\"")
    }
    return (dataBits, parity, stopBits)
  }

  private static func rs485(_ entry: WiringValue) -> PortSpec.RS485? {
    guard entry.isTable, let table = entry.table(like: "") else { return entry.flag() == true ? PortSpec.RS485() : nil }
    var mode = PortSpec.RS485()
    mode.isRTSHighWhileSending = table["rts"]?.choice(["high": true, "low": false]) ?? true
    // The kernel's limit.
    mode.delayBefore = table["before"]?.duration(upTo: .milliseconds(100)) ?? .zero
    mode.delayAfter = table["after"]?.duration(upTo: .milliseconds(100)) ?? .zero
    table.rejectUnknownKeys()
    return mode
  }
}
