import Sprocket
import SprocketBoards

/// The devices that a wiring file uses, in the terms of systemd and udev.
struct DeviceNeeds {
  private static let usbClasses: [String] = ["char-ttyUSB", "char-ttyACM"]
  /// The ttys whose class in /proc/devices has the name of their nodes.
  private static let uarts: [String] = ["ttyS", "ttyAMA", "ttyTHS", "ttymxc"]

  private let usesGPIO: Bool
  private let ports: [PortSpec.Device]

  /// A file with `board = "auto"` may end up on any board, so it is read for each that it suits.
  init(_ source: SourceFile) throws {
    let general = try WiringFile(source).checked()
    let others = Boards.all.map { WiringFile(source, on: Machine(compatible: $0.compatible, isLive: false)) }
    let plans = ([general] + others).filter { !$0.report.hasErrors }.map(\.plan)
    usesGPIO = plans.contains { $0.pins.contains { $0.line != nil } }
    ports = plans.flatMap(\.ports).map(\.device)
  }

  var groups: [String] { (usesGPIO ? ["gpio"] : []) + (ports.isEmpty ? [] : ["dialout"]) }
  var classes: [String] { Set((usesGPIO ? ["char-gpiochip"] : []) + ports.flatMap(Self.classes)).sorted() }
  var udevMatches: [String] { Set(ports.compactMap(Self.udevMatch)).sorted() }

  var moduleUnits: [String] {
    classes.contains(Self.usbClasses[0]) ? ["modprobe@usbserial.service modprobe@cdc_acm.service"] : []
  }

  private static func classes(of device: PortSpec.Device) -> [String] {
    guard case .path(let path) = device else { return usbClasses }
    if let uart = uarts.first(where: { "/dev/" + $0 == path.filter { !$0.isNumber } }) { return ["char-" + uart] }
    let isUSB = ["/dev/ttyUSB", "/dev/ttyACM", "/dev/serial/by-id/usb-"].contains(where: path.hasPrefix)
    // Only the board knows where some other link leads.
    return isUSB ? usbClasses : usbClasses + ["char-tty?*"]
  }

  private static func udevMatch(for device: PortSpec.Device) -> String? {
    switch device {
    case .path(let path):
      guard path.hasPrefix("/dev/") else { return nil }
      let name = pattern(path.dropFirst("/dev/".count))
      return name.hasPrefix("tty") ? "KERNEL==\"\(name)\"" : "SYMLINK==\"\(name)\""
    case .usb(let usb):
      let keys: [(String, String?)] = [
        ("SUBSYSTEMS", "usb"), ("KERNELS", usb.path), ("ATTRS{idVendor}", usb.vendor?.padded(to: 4, radix: 16)),
        ("ATTRS{idProduct}", usb.product?.padded(to: 4, radix: 16)), ("ATTRS{serial}", usb.serial),
      ]
      return keys.compactMap { key, value in value.map { "\(key)==\"\(pattern($0))\"" } }.joined(separator: ", ")
    }
  }

  /// udev has no escape for its pattern characters, so each byte that might be one matches any byte.
  private static func pattern(_ text: some StringProtocol) -> String {
    let characters = text.utf8.map { Character(Unicode.Scalar($0)) }
    return String(characters.map { $0.isASCII && ($0.isLetter || $0.isNumber || "/.:_-".contains($0)) ? $0 : "?" })
  }
}
