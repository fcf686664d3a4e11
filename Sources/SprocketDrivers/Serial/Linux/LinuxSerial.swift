import CUdev
import Glibc
import SprocketKinds

/// The machine's serial devices. Identities are read from sysfs, so they need neither udevd nor its links.
final class LinuxSerial: SerialHardware {

  func open(_ path: String, _ spec: PortSpec) throws(DeviceError) -> any SerialDevice {
    if case .tcp(let address) = spec.device { return try TCPDevice.connect(to: address) }
    return try LinuxSerialDevice(path: path, spec: spec)
  }

  func paths(of uart: HeaderUART) -> [String] {
    UARTFinder().paths(of: uart)
  }

  func monitor() -> (any DeviceMonitor)? {
    UdevMonitor()
  }

  func usbAdapters() -> [USBAdapter] {
    // One of its own, because libudev's objects belong to one thread.
    let udev = udev_new()
    defer { udev_unref(udev) }
    guard let enumerator = udev_enumerate_new(udev) else { return [] }
    defer { udev_enumerate_unref(enumerator) }
    udev_enumerate_add_match_subsystem(enumerator, "tty")
    // This leaves out the 64 virtual consoles, and most of the time that a scan takes.
    udev_enumerate_add_match_sysname(enumerator, "tty[A-Z]*")
    udev_enumerate_scan_devices(enumerator)
    guard let first = udev_enumerate_get_list_entry(enumerator) else { return [] }
    return sequence(first: first) { udev_list_entry_get_next($0) }.compactMap { adapter(for: $0, udev) }
  }

  private func adapter(for entry: OpaquePointer, _ udev: OpaquePointer?) -> USBAdapter? {
    guard let device = udev_device_new_from_syspath(udev, udev_list_entry_get_name(entry)) else { return nil }
    defer { udev_device_unref(device) }
    guard let usb = udev_device_get_parent_with_subsystem_devtype(device, "usb", "usb_device"),
      let node = udev_device_get_devnode(device)
    else { return nil }
    func attribute(_ name: String, of device: OpaquePointer?) -> String? {
      udev_device_get_sysattr_value(device, name).map { String(cString: $0).trimmed }
    }
    let interface = udev_device_get_parent_with_subsystem_devtype(device, "usb", "usb_interface")
    let identity = USBIdentity(
      vendor: attribute("idVendor", of: usb).flatMap { UInt16($0, radix: 16) },
      product: attribute("idProduct", of: usb).flatMap { UInt16($0, radix: 16) },
      serial: attribute("serial", of: usb),
      path: udev_device_get_sysname(usb).map { String(cString: $0) },
      interface: attribute("bInterfaceNumber", of: interface).flatMap { Int($0, radix: 16) })
    return USBAdapter(path: String(cString: node), identity: identity)
  }
}

private final class UdevMonitor: DeviceMonitor {
  private let udev: OpaquePointer? = udev_new()
  private var monitor: OpaquePointer?

  init?() {
    // The "udev" source speaks after the rules have set a device's permissions; "kernel" would speak before.
    monitor = udev_monitor_new_from_netlink(udev, "udev")
    guard monitor != nil else { return nil }
    udev_monitor_filter_add_match_subsystem_devtype(monitor, "tty", nil)
    guard udev_monitor_enable_receiving(monitor) >= 0 else { return nil }
  }

  deinit {
    udev_monitor_unref(monitor)
    udev_unref(udev)
  }

  var descriptor: Int32 { udev_monitor_get_fd(monitor) }

  func drain() {
    // Bounded, as all work in a turn is. A read that fails with ENOBUFS clears the error, and the rest is taken
    // at the next wake.
    for _ in 0..<64 {
      guard let device = udev_monitor_receive_device(monitor) else { return }
      udev_device_unref(device)
    }
  }
}
