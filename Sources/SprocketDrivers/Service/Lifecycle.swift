import SprocketCore

/// The life of the process: it tells the app of the start, SIGHUP and the stop, and lets the app exit.
public struct Lifecycle: Driver {
  /// What happened to the process.
  public struct Event: Hashable, Sendable, Codable, CustomStringConvertible {
    private let name: ShortName

    /// The seed frame is on the hardware.
    public static var started: Event { Event(name: "started") }
    /// The process got SIGHUP. Without this driver, that stops the app.
    public static var hangUp: Event { Event(name: "hangUp") }
    /// The app is stopping cleanly. Outputs are already safe and stay so; a port can still send a last message.
    public static var stopping: Event { Event(name: "stopping") }

    public var description: String { name.description }
  }

  /// The app's way to ask for a stop.
  public struct Model: CommandModel, Hashable, Sendable, Codable {
    fileprivate var exitStatus: UInt8?

    /// Makes a model that asks for nothing.
    public init() {}

    /// Stops the app cleanly, as SIGTERM would, and exits with `status`.
    public mutating func exit(status: UInt8 = 0) {
      exitStatus = status
    }

    public var hasCommands: Bool { exitStatus != nil }

    public mutating func clearCommands() {
      exitStatus = nil
    }

    // A command that was stored would end every later run.
    private enum CodingKeys: CodingKey {}
  }

  private var pending: [Event] = [.started]

  /// Makes the driver.
  public init() {}

  public func start(_ context: DriverContext) {
    context.subscribe(to: .hangUp)
    context.subscribe(to: .stopping)
  }

  public func render(_ model: Model, _ context: DriverContext) {
    if let status = model.exitStatus { context.requestStop(status: status) }
  }

  public mutating func wake(notice: Notice, _ context: DriverContext) {
    let event: Event = notice == .stopping ? .stopping : .hangUp
    if !pending.contains(event) { pending.append(event) }
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    pending.isEmpty ? nil : pending.removeFirst()
  }
}
