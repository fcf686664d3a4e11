import CUdev

/// What udev knows of a character device.
package enum Udev {
  /// What its rules have said, or nil if they have not.
  package static func property(_ name: String, ofDeviceAt path: String) -> String? {
    withDevice(at: path) { udev_device_get_property_value($0, name).map { String(cString: $0) } }
  }

  /// Whether it is running and has yet to apply its rules to the device, which until then belongs to root alone.
  static func isYetToSetUp(deviceAt path: String) -> Bool {
    withDevice(at: path) { device in
      guard let queue = udev_queue_new(udev_device_get_udev(device)) else { return nil }
      defer { udev_queue_unref(queue) }
      return udev_queue_get_udev_is_active(queue) > 0 && udev_device_get_is_initialized(device) == 0
    } ?? false
  }

  private static func withDevice<Answer>(at path: String, _ ask: (OpaquePointer) -> Answer?) -> Answer? {
    guard let number = Paths.status(of: path)?.st_rdev, let udev = udev_new() else { return nil }
    defer { udev_unref(udev) }
    guard let device = udev_device_new_from_devnum(udev, CChar(UInt8(ascii: "c")), number) else { return nil }
    defer { udev_device_unref(device) }
    return ask(device)
  }
}
