import SprocketKinds

extension PortSpec {
  private static let usbClasses: Set<String> = ["char-ttyUSB", "char-ttyACM"]
  /// Its driver is not known, and so cannot be loaded before the service starts.
  private static let anyClass: String = "char-tty?*"
  /// The ttys whose class in /proc/devices has the name of their nodes.
  private static let uarts: [String] = ["ttyS", "ttyAMA", "ttyTHS", "ttymxc"]

  package var needs: ServiceNeeds {
    var needs = ServiceNeeds()
    guard !isNetwork else {
      needs.addressFamilies = ["AF_INET", "AF_INET6"]
      return needs
    }
    if case .uart(let uart) = device {
      // One with no usual path may have a tty of any class.
      for choice in uart.choices { needs.add(PortSpec(name: name, device: .path(choice.device ?? "")).needs) }
      return needs
    }
    (needs.groups, needs.deviceClasses) = (["dialout"], classes)
    if classes.isSuperset(of: Self.usbClasses) { needs.modules = ["usbserial", "cdc_acm"] }
    // ModemManager would send AT commands to whatever is on a port.
    var actions = [#"GROUP="dialout", MODE="0660", ENV{ID_MM_DEVICE_IGNORE}="1""#]
    if classes.contains(Self.anyClass) { actions.append(ServiceNeeds.admission) }
    needs.udevRules["tty"] = udevMatch.map { match in Set(actions.map { "\(match), \($0)" }) }
    return needs
  }

  private var classes: Set<String> {
    guard case .path(let path) = device else { return Self.usbClasses }
    if let uart = Self.uarts.first(where: { "/dev/" + $0 == path.filter { !$0.isNumber } }) { return ["char-" + uart] }
    let isUSB = ["/dev/ttyUSB", "/dev/ttyACM", "/dev/serial/by-id/usb-"].contains(where: path.hasPrefix)
    // Only the board knows where some other link leads.
    return isUSB ? Self.usbClasses : Self.usbClasses.union([Self.anyClass])
  }

  private var udevMatch: String? {
    switch device {
    case .path(let path):
      guard path.hasPrefix("/dev/") else { return nil }
      let name = ServiceNeeds.udevPattern(path.dropFirst("/dev/".count))
      return name.hasPrefix("tty") ? "KERNEL==\"\(name)\"" : "SYMLINK==\"\(name)\""
    case .tcp, .uart:
      return nil
    case .usb(let usb):
      let keys: [(String, String?)] = [
        ("SUBSYSTEMS", "usb"), ("KERNELS", usb.path), ("ATTRS{idVendor}", usb.vendor?.padded(to: 4, radix: 16)),
        ("ATTRS{idProduct}", usb.product?.padded(to: 4, radix: 16)), ("ATTRS{serial}", usb.serial),
      ]
      return keys.compactMap { key, value in value.map { "\(key)==\"\(ServiceNeeds.udevPattern($0))\"" } }
        .joined(separator: ", ")
    }
  }
}
