import CGPIO
import Glibc
import SprocketKinds

/// The machine's GPIO chips, through whichever libgpiod was built against.
final class LinuxGPIO: GPIOHardware {
  /// The drivers of expanders that drop the errors of their bus.
  private static let silentDrivers: [String] = ["mcp230xx", "mcp23s08", "pca953x"]

  /// What `gpioinfo` shows as the holder of our lines.
  private let consumer: String

  init(consumer: String) {
    self.consumer = consumer
  }

  func chips() -> (found: [ChipInfo], unreadable: [Fault]) {
    var (found, unreadable): ([ChipInfo], [Fault]) = ([], [])
    // Raspberry Pi OS keeps an old chip number alive as a link.
    for name in Paths.entries(of: "/dev")
    where name.hasPrefix("gpiochip") && Paths.resolve("/dev/\(name)") == "/dev/\(name)" {
      let path = "/dev/\(name)"
      switch readName({ sprocket_gpio_chip_info(path, $0) }) {
      case .success(let (count, label)):
        let parent = Paths.resolve("/sys/bus/gpio/devices/\(name)")?.split(separator: "/").dropLast().last
        var chip = ChipInfo(path: path, label: label, parent: parent.map(String.init), lineCount: Int(count))
        chip.dropsErrors =
          Paths.resolve("/sys/bus/gpio/devices/\(name)/../driver").map { Self.silentDrivers.contains($0.lastPathPart) }
          ?? false
        found.append(chip)
      case .failure(let error) where error.code == EACCES || error.code == EPERM:
        unreadable.append(Fault(.unavailable, Paths.explain(error, opening: path, usualGroup: "gpio")))
      case .failure:
        continue
      }
    }
    return (found, unreadable)
  }

  func holder(of offset: Int, on chip: ChipInfo) throws -> String? {
    let (state, name) = try readName { sprocket_gpio_line_info(chip.path, UInt32(offset), $0) }.orLineFault()
    return Int(state) & SPROCKET_LINE_IS_USED == 0 ? nil : name.isEmpty ? "the kernel" : name
  }

  func isOutput(_ offset: Int, on chip: ChipInfo) throws -> Bool {
    let (state, _) = try readName { sprocket_gpio_line_info(chip.path, UInt32(offset), $0) }.orLineFault()
    return Int(state) & SPROCKET_LINE_IS_OUTPUT != 0
  }

  func requestInput(_ offset: Int, on chip: ChipInfo, _ options: InputOptions) throws -> any InputLine {
    let edges =
      switch (options.reportsRising, options.reportsFalling) {
      case (true, true): SPROCKET_EDGES_BOTH
      case (true, false): SPROCKET_EDGES_RISING
      case (false, true): SPROCKET_EDGES_FALLING
      case (false, false): SPROCKET_EDGES_NONE
      }
    let request = try pointerCall {
      sprocket_gpio_request_input(
        chip.path, UInt32(offset), consumer, options.bias.shimValue, edges, UInt32(options.queueDepth))
    }.mapError { error in
      // The interface that libgpiod 1.6 uses has one code for a chip that has gone and a line with no interrupt.
      error.code == ENODEV && (try? isOutput(offset, on: chip)) != nil ? Errno(ENXIO) : error
    }.orLineFault()
    // A pull resistor needs a moment to charge a long wire, and a level read before that would be followed by a
    // false edge.
    if options.bias == .pullUp || options.bias == .pullDown { sleepThread(for: .microseconds(200)) }
    return try LinuxInputLine(request: request, hasEdges: edges != SPROCKET_EDGES_NONE)
  }

  func requestOutputs(_ offsets: [Int], on chip: ChipInfo, levels: UInt64, _ options: OutputOptions) throws
    -> any OutputLines
  {
    try LinuxOutputLines(safe: options.safe) {
      try pointerCall {
        sprocket_gpio_request_outputs(
          chip.path, offsets.map(UInt32.init), UInt32(offsets.count), consumer, options.bias.shimValue,
          options.drive.shimValue, levels)
      }.orLineFault()
    }
  }

  private func readName(_ call: (UnsafeMutablePointer<CChar>?) -> Int32) -> Result<(Int32, String), Errno> {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(SPROCKET_GPIO_NAME_SIZE)) { name in
      systemCall { call(name.baseAddress) }.map { ($0, String(cString: name.baseAddress.unsafelyUnwrapped)) }
    }
  }
}

extension Result where Failure == Errno {
  /// The value, or what the error means for a GPIO line.
  @discardableResult func orLineFault() throws -> Success {
    try mapError { error in
      switch error.code {
      case EBUSY: Fault(.unavailable, "something else has just taken it; 'gpioinfo' shows what")
      case ENODEV, ENOENT: Fault(.unavailable, "its chip has gone; reconnect it and start again")
      case ENXIO:
        Fault(.unavailable, "it has no interrupt, so it cannot report edges; add poll = \"20ms\" to its table")
      case EINVAL, ENOTTY:
        Fault(.unavailable, "the kernel refused it; bias needs Linux 5.5, and libgpiod 1.6 needs CONFIG_GPIO_CDEV_V1")
      default: Fault(.other, "the chip failed: \(error)")
      }
    }.get()
  }
}

extension Bias? {
  fileprivate var shimValue: sprocket_gpio_bias {
    switch self {
    case nil: SPROCKET_BIAS_AS_IS
    case .disabled: SPROCKET_BIAS_NONE
    case .pullUp: SPROCKET_BIAS_UP
    case .pullDown: SPROCKET_BIAS_DOWN
    }
  }
}

extension PinSpec.Drive {
  fileprivate var shimValue: sprocket_gpio_drive {
    switch self {
    case .pushPull: SPROCKET_DRIVE_PUSH_PULL
    case .openDrain: SPROCKET_DRIVE_OPEN_DRAIN
    case .openSource: SPROCKET_DRIVE_OPEN_SOURCE
    }
  }
}
