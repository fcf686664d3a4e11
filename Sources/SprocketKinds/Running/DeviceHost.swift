/// The machine beneath the devices: this one, or a simulation.
public final class DeviceHost {
  /// The simulation's time and descriptors. Nil on real hardware.
  public let simulation: SimulatedPoller?
  /// What the kernel should show as the holder of a device.
  public let programName: String
  private var objects: [ObjectIdentifier: Any] = [:]

  package init(simulatedOn poller: SimulatedPoller? = nil, programName: String = ThisProcess.name) {
    simulation = poller
    self.programName = programName
  }

  /// Whether devices are simulated, so that nothing of this machine's may be opened or looked at.
  public var isSimulated: Bool { simulation != nil }

  /// The host's one value of a type, which `make` gives the first time. With a protocol as the type, a simulation can
  /// put its own in the place of Linux's.
  public func shared<Value>(_ type: Value.Type, make: () throws -> Value) rethrows -> Value {
    if let box = objects[ObjectIdentifier(type)] as? Box<Value> { return box.value }
    let value = try make()
    share(value, as: type)
    return value
  }

  /// Sets the host's one value of a type.
  package func share<Value>(_ value: Value, as type: Value.Type) {
    objects[ObjectIdentifier(type)] = Box(value: value)
  }

  /// Blocks the thread. Only for when no loop is turning: while starting or stopping, and for `--safe-state`.
  public func pause(for duration: Duration) {
    if let simulation { simulation.pause(for: duration) } else { sleepThread(for: duration) }
  }

  /// Values are boxed because casting to a concrete type is fast. Casting to a protocol would slow the start.
  private struct Box<Value> {
    let value: Value
  }
}

extension DriverContext {
  /// The machine beneath the devices.
  public var host: DeviceHost { get throws { try board().host } }
}
