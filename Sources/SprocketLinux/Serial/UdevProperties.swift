import CUdev

/// What udev's rules have said about a character device, or nil if they have not.
package func udevProperty(_ name: String, ofDeviceAt path: String) -> String? {
  guard let number = Paths.status(of: path)?.st_rdev, let udev = udev_new() else { return nil }
  defer { udev_unref(udev) }
  guard let device = udev_device_new_from_devnum(udev, CChar(UInt8(ascii: "c")), number) else { return nil }
  defer { udev_device_unref(device) }
  return udev_device_get_property_value(device, name).map { String(cString: $0) }
}
