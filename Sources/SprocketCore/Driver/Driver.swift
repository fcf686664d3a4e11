/// Joins the frame to one piece of the world: it renders a model to it, and turns what it does into events.
///
/// Every method runs on the loop's thread and must return quickly. An error thrown from one is fatal: outputs go
/// safe and the process ends. A fault that the app could act on should be an event instead.
///
/// Events are pulled. A driver keeps what happened in its own bounded state, and hands it over from
/// ``nextEvent(_:)`` when the loop has room.
public protocol Driver<Model, Event> {
  /// What the driver shows the world. `Never` for a driver that only emits.
  associatedtype Model = Never
  /// What the driver tells the app. `Never` for a driver that only renders.
  associatedtype Event = Never

  /// The devices that the driver will open. They are checked against the wiring file before any is touched.
  var claims: [Claim] { get }

  /// What its wire must be given. By default it is a model or an event, of those that the driver has.
  var wireNeeds: WireNeeds { get }

  /// Opens what the driver needs. It runs once, before the seed frame is rendered.
  mutating func start(_ context: DriverContext) throws

  /// Shows a model: first the seed's, and then each that differs from the last or holds commands. A wire of activities
  /// shows each of those instead.
  mutating func render(_ model: Model, _ context: DriverContext) throws

  /// Renders a ``CommandModel`` where it lies, and must not change it. The default is right for every driver: it is
  /// here so that one with a large model can spare the copy.
  mutating func _render(inPlace model: inout Model, _ context: DriverContext) throws

  /// A pin opened with `openInputs` has an edge. The next one comes only when ``nextEvent(_:)`` has returned nil.
  mutating func wake(edge: Edge, _ context: DriverContext) throws

  /// The deadline set with this `id` has come.
  mutating func wake(deadline id: Int, _ context: DriverContext) throws

  /// A watched descriptor is ready.
  mutating func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) throws

  /// Something that the driver asked to hear of has happened.
  mutating func wake(notice: Notice, _ context: DriverContext) throws

  /// The oldest event not yet handed over, or nil when there is none.
  ///
  /// The loop asks after ``start(_:)``, after each wake, and after ``DriverContext/markReady()``.
  mutating func nextEvent(_ context: DriverContext) throws -> Event?

  /// Closes what the driver opened. Outputs are already safe. It runs even if ``start(_:)`` threw.
  mutating func stop(_ context: DriverContext)
}

// A driver writes only the methods that it needs.
extension Driver {
  public var claims: [Claim] { [] }
  @inlinable public mutating func start(_ context: DriverContext) throws {}
  @inlinable public mutating func wake(edge: Edge, _ context: DriverContext) throws {}
  @inlinable public mutating func wake(deadline id: Int, _ context: DriverContext) throws {}
  @inlinable public mutating func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) throws {}
  @inlinable public mutating func wake(notice: Notice, _ context: DriverContext) throws {}
  @inlinable public mutating func stop(_ context: DriverContext) {}

  @inlinable public mutating func _render(inPlace model: inout Model, _ context: DriverContext) throws {
    try render(model, context)
  }
}

extension Driver where Model == Never {
  @inlinable public mutating func render(_ model: Never, _ context: DriverContext) throws {}
}

extension Driver where Event == Never {
  @inlinable public mutating func nextEvent(_ context: DriverContext) throws -> Never? {
    try context.discardEvents()
    return nil
  }
}
