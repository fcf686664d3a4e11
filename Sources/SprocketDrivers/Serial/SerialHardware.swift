import SprocketKinds

/// Serial devices as the kernel offers them. Finding and opening may block, and are done on a worker.
package protocol SerialHardware: AnyObject {
  /// The USB adapters that are plugged in now.
  func usbAdapters() -> [USBAdapter]

  /// The paths that a board's UART may have now.
  func paths(of uart: HeaderUART) -> [String]

  /// Starts listening for devices that come and go. Nil where the system cannot tell.
  func monitor() -> (any DeviceMonitor)?

  /// Opens a device, raw and non-blocking, with the settings in `spec`.
  func open(_ path: String, _ spec: PortSpec) throws(DeviceError) -> any SerialDevice
}

extension SerialHardware {
  package func paths(of uart: HeaderUART) -> [String] { [uart.description] }

  /// The path that a device has now.
  package func locate(_ device: PortSpec.Device) throws(DeviceError) -> String {
    switch device {
    case .path(let path):
      return path
    case .tcp(let address):
      return address.description
    case .uart(let uart):
      let paths = paths(of: uart)
      guard let path = paths.first else { throw .absent }
      guard paths.count == 1 else {
        let names = uart.choices.map { "\"\($0.name)\"" }.alternatives
        throw .refused("the device tree does not say if \(paths.alternatives) is on the header; give 'uart' \(names)")
      }
      return path
    case .usb(let wanted):
      let matches = usbAdapters().filter { wanted.matches($0.identity) }
      guard let match = matches.first else { throw .absent }
      guard matches.count == 1 else {
        let list = matches.map { "\($0.path) is \($0.identity)" }.joined(separator: " and ")
        throw .refused("\(matches.count) adapters match: \(list); add 'serial', 'path' or 'interface' to 'usb'")
      }
      return match.path
    }
  }
}

extension DeviceHost {
  package var serial: any SerialHardware {
    shared((any SerialHardware).self) { () -> any SerialHardware in
      if let simulation { SimulatedSerial(poller: simulation) } else { LinuxSerial() }
    }
  }
}

package struct USBAdapter: Equatable, Sendable {
  package var path: String
  package var identity: USBIdentity

  package init(path: String, identity: USBIdentity) {
    self.path = path
    self.identity = identity
  }
}

package enum Transfer: Equatable {
  case bytes(Int)
  case wouldBlock
  case hungUp
}

/// The kernel's running counts of trouble on a line.
package struct LineErrors: Equatable {
  package var breaks: UInt32 = 0
  /// Bytes that were lost to an overrun, or had a parity or framing error.
  package var damaged: UInt32 = 0

  package init(breaks: UInt32 = 0, damaged: UInt32 = 0) {
    self.breaks = breaks
    self.damaged = damaged
  }
}

/// One open device. When the last reference goes it discards unsent output, so that closing never waits, and closes.
package protocol SerialDevice: AnyObject {
  var descriptor: Int32 { get }

  func read(into buffer: UnsafeMutableRawBufferPointer) -> Transfer
  func write(_ bytes: UnsafeRawBufferPointer) -> Transfer

  /// The bytes that were written but have not left yet.
  var unsentCount: Int { get }
  /// Nil for a device that keeps no counts.
  var lineErrors: LineErrors? { get }

  /// The most bytes that should wait in the kernel, for a device that cannot discard them.
  var queueLimit: Int? { get }
  /// A setting that it took but may not honour, and the fix.
  var caution: String? { get }

  func discardInput()

  // These may wait for the device, and are called on a worker.
  func setBaud(_ baud: Int) throws(DeviceError)
  func setBreak(_ isOn: Bool) throws(DeviceError)
  /// Raises or lowers DTR or RTS.
  func setModemLines(_ lines: Serial.ModemLines, to isOn: Bool) throws(DeviceError)
  func modemLines() throws(DeviceError) -> Serial.ModemLines
}

extension SerialDevice {
  package var queueLimit: Int? { nil }
  package var caution: String? { nil }
}
