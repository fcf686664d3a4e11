import SprocketKinds

/// Puts an app's controls on an MQTT broker and in Home Assistant, and carries messages of the app's own.
///
/// ```swift
/// MQTTBridge("home")
/// ```
///
/// To hear the state of the link, or to use topics of your own, wire it as you would any driver:
///
/// ```swift
/// Wire(MQTTBridge("home", subscribingTo: ["weather/#"]), model: \.mqtt, event: Event.mqtt)
/// ```
///
/// The app runs all the same while the broker is away, and if the wiring file has no `[mqtt.home]`.
public struct MQTTBridge: Driver {
  private let name: String
  private let filters: [String]
  private var bridge: RunningBridge?
  /// What the app is yet to hear, when there is no broker in the wiring file.
  private var statuses: StatusQueue = StatusQueue()

  /// Uses the broker that the wiring file calls `name`.
  /// - Parameters:
  ///   - name: The name of its `[mqtt.NAME]` table.
  ///   - filters: The topics whose messages become events. `+` stands for one level, and `#` for all that follow.
  public init(_ name: String, subscribingTo filters: [String] = []) {
    (self.name, self.filters) = (name, filters)
  }

  public var claims: [Claim] { [Claim(MQTTBroker.self, name)] }
  public var wireNeeds: WireNeeds { [] }

  public mutating func start(_ context: DriverContext) throws {
    guard try context.hasDevice(MQTTBroker.self, named: name) else {
      context.log.info("the wiring file has no [mqtt.\(context.qualified(name))], so the app runs with no broker")
      return statuses.note(isConnected: false)
    }
    bridge = try RunningBridge(context.device(MQTTBroker.self, named: name), filters: filters, context)
  }

  public mutating func render(_ model: Model, _ context: DriverContext) {
    guard model.hasCommands else { return }
    if let bridge { bridge.publish(model.outbox) } else { statuses.noteUnsent(model.outbox.count) }
    context.markReady()
  }

  public func wake(deadline id: Int, _ context: DriverContext) {
    bridge?.wake(Timing(rawValue: id))
  }

  public func wake(notice: Notice, _ context: DriverContext) {
    bridge?.flush()
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    statuses.next().map(Event.status) ?? bridge?.nextEvent()
  }

  public mutating func stop(_ context: DriverContext) {
    bridge.take()?.stop()
  }
}

extension WiringBuilder {
  /// Adds a bridge that the reducer neither hears nor sends through.
  public static func buildExpression(_ bridge: MQTTBridge) -> WireGroup<Frame, Event> { Wire(bridge).wires }
}
