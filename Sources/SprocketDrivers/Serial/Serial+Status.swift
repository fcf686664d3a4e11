import SprocketCore

extension Serial {
  /// News of a port.
  public struct Status: Hashable, Sendable, Codable, CustomStringConvertible {
    private let name: ShortName

    /// How many bytes or occurrences this is about. Each member says which.
    public private(set) var count: Int = 0
    /// With ``modemLines``, those that are on.
    public private(set) var lines: ModemLines = []

    /// The port is open and ready.
    public static var connected: Status { Status(name: "connected") }
    /// The device has gone. The count is the queued bytes that were discarded. What the kernel had already taken is
    /// discarded too, but a tty that has hung up no longer says how much that was.
    public static var disconnected: Status { Status(name: "disconnected") }
    /// The device was not there at the start. The port connects when it appears.
    public static var absent: Status { Status(name: "absent") }
    /// The device is there but cannot be used. The log says why, and the port keeps trying.
    public static var unavailable: Status { Status(name: "unavailable") }

    /// The peer is slow, and bytes to send are piling up.
    public static var congested: Status { Status(name: "congested") }
    /// The congestion is over.
    public static var drained: Status { Status(name: "drained") }
    /// Messages were not sent: the port was away, the queue was full, or the framing cannot carry them.
    /// The count is their bytes.
    public static var dropped: Status { Status(name: "dropped") }

    /// A received message was over the framer's maximum, and was dropped. The count is its bytes.
    public static var tooLong: Status { Status(name: "tooLong") }
    /// Received bytes were not a message in this framing, and were dropped. The count is those bytes.
    public static var malformed: Status { Status(name: "malformed") }
    /// The device went away in the middle of a message, which was dropped. The count is its bytes.
    public static var truncated: Status { Status(name: "truncated") }
    /// The UART saw overruns, or parity or framing errors. The count is how many.
    public static var lineErrors: Status { Status(name: "lineErrors") }
    /// The peer sent breaks. The count is how many.
    public static var breakReceived: Status { Status(name: "breakReceived") }

    /// The answer to ``Model/requestModemLines()``.
    public static var modemLines: Status { Status(name: "modemLines") }
    /// The device refused a rate, a break or the use of its modem lines. The log says which.
    public static var unsupported: Status { Status(name: "unsupported") }

    /// The same status with a count.
    public func counting(_ count: Int) -> Status { Status(name: name, count: count, lines: lines) }

    /// The same status with modem lines.
    public func showing(_ lines: ModemLines) -> Status { Status(name: name, count: count, lines: lines) }

    /// Compares by kind alone, so that `== .disconnected` holds whatever the count. A wire compares in the same way, so
    /// put ``count`` or ``lines`` themselves in a model that shows them.
    public static func == (left: Status, right: Status) -> Bool { left.name == right.name }

    public func hash(into hasher: inout Hasher) { hasher.combine(name) }

    public var description: String {
      let details = (count == 0 ? [] : ["\(count)"]) + lines.names
      return details.isEmpty ? name.description : "\(name)(\(details.joined(separator: ", ")))"
    }
  }

  /// The control lines of a serial port.
  public struct ModemLines: OptionSet, Hashable, Sendable, Codable {
    public let rawValue: UInt32

    public init(rawValue: UInt32) {
      self.rawValue = rawValue
    }

    /// Data terminal ready, which this end drives.
    public static var dtr: ModemLines { ModemLines(rawValue: 1) }
    /// Request to send, which this end drives.
    public static var rts: ModemLines { ModemLines(rawValue: 2) }
    /// Clear to send.
    public static var cts: ModemLines { ModemLines(rawValue: 4) }
    /// Data set ready.
    public static var dsr: ModemLines { ModemLines(rawValue: 8) }
    /// Data carrier detect.
    public static var carrier: ModemLines { ModemLines(rawValue: 16) }
    /// Ring indicator.
    public static var ring: ModemLines { ModemLines(rawValue: 32) }

    fileprivate var names: [String] {
      let all: [(ModemLines, String)] = [
        (.dtr, "dtr"), (.rts, "rts"), (.cts, "cts"), (.dsr, "dsr"), (.carrier, "carrier"), (.ring, "ring"),
      ]
      return all.filter { contains($0.0) }.map(\.1)
    }
  }
}
