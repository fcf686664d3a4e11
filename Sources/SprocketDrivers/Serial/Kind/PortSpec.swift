import SprocketKinds

/// One `[ports.NAME]` table.
package struct PortSpec: Equatable, Sendable {
  package enum Device: Equatable, Sendable, CustomStringConvertible {
    case path(String)
    case uart(HeaderUART)
    case usb(USBIdentity)
    case tcp(TCPAddress)

    package var description: String {
      switch self {
      case .path(let path): path
      case .uart(let uart): uart.description
      case .usb(let identity): "usb = \(identity)"
      case .tcp(let address): address.description
      }
    }
  }

  package enum Parity: Sendable { case none, even, odd, mark, space }
  package enum FlowControl: String, Sendable {
    case none
    case rtsCts = "rts-cts"
    case xonXoff = "xon-xoff"
  }

  package struct RS485: Equatable, Sendable {
    package var isRTSHighWhileSending: Bool = true
    package var delayBefore: Duration = .zero
    package var delayAfter: Duration = .zero

    package init() {}
  }

  package var name: String
  package var device: Device
  package var baud: Int = 115_200
  package var dataBits: Int = 8
  package var parity: Parity = .none
  package var stopBits: Int = 1
  package var flowControl: FlowControl = .none
  package var rs485: RS485?
  /// Whether the file says `rs485 = false`.
  package var clearsRS485: Bool = false
  /// Whether the line gives back what is sent.
  package var echoes: Bool = false
  package var isExclusive: Bool = true
  package var dropsDTROnClose: Bool = true
  package var flushesOnOpen: Bool = false
  /// How long after opening the port counts as connected.
  package var settle: Duration = .zero
  /// False if the table's device could not be read, so that `device` is a stand-in.
  var hasDevice: Bool = true

  package init(name: String, device: Device) {
    self.name = name
    self.device = device
  }

  /// The board's UART that the port is on, or that should be turned on for it.
  var uart: BoardDescription.UART? {
    if case .uart(let uart) = device { uart.choice(needingParity: parity != .none) } else { nil }
  }

  package var isNetwork: Bool { if case .tcp = device { true } else { false } }

  /// How long one byte takes on the line, with its start, parity and stop bits. Over a network it is not known.
  package func byteTime(at baud: Int) -> Duration {
    isNetwork
      ? .zero : .nanoseconds(1_000_000_000 * (1 + dataBits + (parity == .none ? 0 : 1) + stopBits) / max(baud, 1))
  }
}

extension HardwarePlan {
  package var ports: [PortSpec] { devices(of: PortSpec.self) }
}
