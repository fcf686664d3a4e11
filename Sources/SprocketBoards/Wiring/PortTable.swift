import SprocketCore
import SprocketDrivers

/// One `[ports.NAME]` table.
struct PortTable {
  private(set) var spec: PortSpec
  let place: Place
  /// False if the device could not be read, so that the one in `spec` is a stand-in.
  let hasDevice: Bool

  init(name: String, _ table: TableReader, board: BoardChoice) {
    place = table.owner.keyPlace
    let device = Self.device(in: table, board: board)
    hasDevice = device != nil
    spec = PortSpec(name: name, device: device ?? .path(name))
    spec.baud = table["baud"]?.integer(in: 1...100_000_000) ?? spec.baud
    if let mode = table["mode"].flatMap(Self.mode) { (spec.dataBits, spec.parity, spec.stopBits) = mode }
    spec.flowControl =
      table["flow"]?.choice([
        "none|off": PortSpec.FlowControl.none, "rts-cts|rts/cts|hardware": .rtsCts,
        "xon-xoff|xon/xoff|software": .xonXoff,
      ]) ?? .none
    let rs485 = table["rs485"]
    spec.rs485 = rs485.flatMap(Self.rs485)
    if let rs485, spec.rs485 != nil, spec.flowControl == .rtsCts {
      table.report.error(
        at: rs485.keyPlace, "RS-485 and RTS/CTS flow control both need RTS", fix: "remove one of the two")
    }
    spec.isExclusive = table["exclusive"]?.flag() ?? true
    spec.dropsDTROnClose = table["dtr-on-close"]?.choice(["drop": true, "keep": false]) ?? true
    spec.flushesOnOpen = table["flush-on-open"]?.flag() ?? false
    spec.settle = table["settle"]?.duration() ?? .zero
    table.rejectUnknownKeys()
  }

  private static func device(in table: TableReader, board: BoardChoice) -> PortSpec.Device? {
    let (path, uart, usb) = (table["device"], table["uart"], table["usb"])
    guard [path, uart, usb].compactMap({ $0 }).count == 1 else {
      table.report.error(
        at: table.owner.keyPlace, "port \(table.owner.key.quoted) must name its device in exactly one way",
        fix: "give device = \"/dev/ttyAMA0\", uart = \"uart0\" or usb = { vendor = \"0403\", product = \"6001\" }")
      return nil
    }
    if let usb { return identity(usb).map(PortSpec.Device.usb) }
    return (path?.text(like: "/dev/ttyAMA0") ?? uart.flatMap(board.device)).map(PortSpec.Device.path)
  }

  private static func identity(_ entry: Entry) -> USBIdentity? {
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
  private static func usbNumber(_ entry: Entry) -> UInt16? {
    var digits = entry.scalarText?.lowercased() ?? ""
    if case .string = entry.value.content {} else { digits = entry.sourceText.lowercased() }
    if digits.hasPrefix("0x") { digits.removeFirst(2) }
    guard digits.allSatisfy(\.isHexDigit), let number = UInt16(digits, radix: 16) else {
      return entry.reject("write four hexadecimal digits as 'lsusb' shows them, such as \"0403\"")
    }
    return number
  }

  private static func mode(_ entry: Entry) -> (dataBits: Int, parity: PortSpec.Parity, stopBits: Int)? {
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

  private static func rs485(_ entry: Entry) -> PortSpec.RS485? {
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
