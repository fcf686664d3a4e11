/// The names that a Modbus client is declared with. ``ModbusClient`` goes in the wiring.
public enum Modbus {
  /// How requests are wrapped on the wire.
  public struct Framing: Hashable, Sendable {
    let isTCP: Bool

    /// Modbus RTU: on a serial line, or through a serial server that passes bytes as they are.
    public static var rtu: Framing { Framing(isTCP: false) }
    /// Modbus TCP: to a device on the network, or to a gateway that translates.
    public static var tcp: Framing { Framing(isTCP: true) }
  }

  /// How a client treats its bus.
  public struct Options: Hashable, Sendable {
    var framing: Framing?
    var timeout: Duration
    var retries: Int
    var pause: Duration
    var lateness: Duration
    var longestRead: Int
    var widestGap: Int

    /// Makes the options.
    /// - Parameters:
    ///   - framing: By default, TCP on a port that has `tcp` in the wiring file, and RTU on any other.
    ///   - timeout: How long a unit may take to answer. The time that the bytes take on the line is added.
    ///   - retries: How many more tries follow one that was not answered. A broadcast has none.
    ///   - pause: How long the bus is left quiet before a request, for a unit that needs more than 3.5 characters.
    ///   - lateness: How long after its time-out an RTU reply might still come. Such a reply does not say which request
    ///     it answers, so for this long the unit is asked nothing that it could be mistaken for.
    ///   - longestRead: The most registers in a merged read, for a unit that takes fewer than 125.
    ///   - widestGap: How many addresses that nobody polls a merged read may cross. Many units refuse to read those.
    public init(
      framing: Framing? = nil, timeout: Duration = .milliseconds(250), retries: Int = 2, pause: Duration = .zero,
      lateness: Duration = .seconds(2), longestRead: Int = 125, widestGap: Int = 0
    ) {
      // Within these bounds, no arithmetic on them can overflow.
      let hour: Duration = .seconds(3600)
      self.framing = framing
      self.timeout = min(max(timeout, .milliseconds(1)), hour)
      self.retries = min(max(retries, 0), 100)
      self.pause = min(max(pause, .zero), hour)
      self.lateness = min(max(lateness, .zero), hour)
      self.longestRead = min(max(longestRead, 1), Table.holding.longestRead)
      self.widestGap = min(max(widestGap, 0), Table.coil.longestRead)
    }
  }
}
