import SprocketKinds

/// What the running system's device tree says of a controller.
enum DeviceTree {
  /// The GPIO lines that a Raspberry Pi's tree gives the device at a path in sysfs. None where it does not say: on
  /// other boards, and for the header's UART under Raspberry Pi's own kernel, which leaves that to the firmware.
  static func lines(routedTo device: String) -> [Int] {
    guard let node = Paths.resolve(device + "/of_node") else { return [] }
    let (wanted, bus) = (numbers(at: node + "/pinctrl-0"), Paths.parent(of: node))
    let groups = Paths.entries(of: bus).filter { $0.hasPrefix("gpio@") }.flatMap { chip in
      Paths.entries(of: "\(bus)/\(chip)").map { "\(bus)/\(chip)/\($0)" }
    }
    return groups.filter { numbers(at: $0 + "/phandle").contains(where: wanted.contains) }
      .flatMap { numbers(at: $0 + "/brcm,pins") }
  }

  /// Whether the kernel has made a device of a controller, as it does for each that is turned on.
  static func isRunning(_ controller: String) -> Bool {
    ["bus/platform/devices", "bus/amba/devices"].contains { folder in
      Sysfs.entries(of: folder, startingWith: "").contains { Sysfs.device(at: $0.path, isCalled: controller) }
    }
  }

  private static func numbers(at path: String) -> [Int] {
    let bytes = (try? File(reading: path).readAll(limit: 4096)) ?? []
    return (0..<bytes.count / 4).map { bytes[4 * $0..<4 * $0 + 4].reduce(0) { $0 << 8 | Int($1) } }
  }
}
