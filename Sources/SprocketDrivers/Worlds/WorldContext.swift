import SprocketKinds

/// The simulated board as a world sees it during one step. Devices have the names that the app's wiring gives them.
///
/// A wrong name ends the run when the step is over, with a message that lists the right ones.
public struct WorldContext {
  private let devices: any WorldDevices

  /// The time since the last step, in seconds.
  public let seconds: Double
  /// The time since the simulation began.
  public let elapsed: Duration
  /// The true date and time, for days and nights. It starts as the board's clock does, and does not jump with it.
  public let time: LocalTime

  package init(devices: any WorldDevices, seconds: Double, elapsed: Duration, time: LocalTime) {
    (self.devices, self.seconds, self.elapsed, self.time) = (devices, seconds, elapsed, time)
  }

  // MARK: Reading what the app does

  /// Whether a pin is on now. While the power is cut, every output is off.
  public func isOn(_ pin: String) -> Bool { devices.isOn(pin) }

  /// The part of this step for which an output was on, from 0 to 1. For a hardware PWM channel, its duty now.
  public func duty(_ output: String) -> Double { devices.duty(output) }

  /// The bytes that the app has sent on a port since the last step.
  public func received(on port: String) -> [UInt8] { devices.received(on: port) }

  // MARK: Setting what the app senses

  /// Sets an input, unless a test, a script or the panel is holding it.
  public func set(_ input: String, to isOn: Bool) { devices.set(input, to: isOn) }

  /// Gives an input an even train of pulses, from now until another rate is given. A rate of 0 stops it.
  ///
  /// Part of a pulse carries over to the next step, so the count is right at any rate, up to 100,000 a second.
  public func pulse(_ input: String, perSecond rate: Double) { devices.pulse(input, perSecond: rate) }

  /// Sends text to the app from the far end of a port.
  public func send(_ text: String, to port: String) { send(bytes: Array(text.utf8), to: port) }

  /// Sends bytes to the app from the far end of a port.
  public func send(bytes: [UInt8], to port: String) { devices.send(bytes, to: port) }

  /// Plugs a port's device or a part in, or pulls it out.
  public func set(_ device: String, plugged: Bool) { devices.set(device, plugged: plugged) }

  /// The model of a part's chip, through which the world sets what it senses and makes it fail.
  /// - Throws: If the app has no part of that name, or its model has another type.
  public func chip<Chip: SimulatedChip>(_ name: String, as type: Chip.Type = Chip.self) throws -> Chip {
    try devices.chip(name, as: type)
  }

  /// What answers the app at the far end of a port, such as a Modbus unit.
  ///
  /// The first call makes it and attaches it, and later calls return it. Several peers on one port each need an `id`.
  /// - Throws: If the app has no such port, or the peer was made with another type.
  public func peer<Peer: PortPeer>(on port: String, id: Int = 0, make: () -> Peer) throws -> Peer {
    try devices.peer(on: port, id: id, make: make)
  }

  /// The stand-in of a device of any other kind.
  /// - Throws: If the app has no such device.
  public func device<Kind: DeviceKind>(_ kind: Kind.Type, _ name: String) throws -> Kind.Simulated {
    try devices.device(kind, name)
  }
}

/// The simulation's side of a `WorldContext`, which says what each method does.
package protocol WorldDevices: AnyObject {
  func isOn(_ pin: String) -> Bool
  func duty(_ output: String) -> Double
  func received(on port: String) -> [UInt8]
  func set(_ input: String, to isOn: Bool)
  func pulse(_ input: String, perSecond rate: Double)
  func send(_ bytes: [UInt8], to port: String)
  func set(_ device: String, plugged: Bool)
  func chip<Chip: SimulatedChip>(_ name: String, as type: Chip.Type) throws -> Chip
  func peer<Peer: PortPeer>(on port: String, id: Int, make: () -> Peer) throws -> Peer
  func device<Kind: DeviceKind>(_ kind: Kind.Type, _ name: String) throws -> Kind.Simulated
}
