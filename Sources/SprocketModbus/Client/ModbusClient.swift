import SprocketCore
import SprocketDrivers

/// Polls and writes the Modbus units on one port, over RTU or TCP. It goes in the wiring, as a `Wire` does.
///
/// ```swift
/// ModbusClient("meter", polling: [Modbus.Poll(.input(0, unit: 1), every: .seconds(1), event: Event.volts)])
/// ```
public struct ModbusClient<Frame, Event>: Wiring {
  public let wires: WireGroup<Frame, Event>

  // These are inlinable so that the wire, which every event of the app passes, is specialised for the app's types.

  /// Polls the units on the port that the wiring file calls `port`.
  @inlinable public init(
    _ port: String, polling polls: [Modbus.Poll<Event>], options: Modbus.Options = Modbus.Options()
  ) {
    let driver = ModbusDriver(port: port, polls: polls, options: options, wrapReceipt: nil)
    self.init(wires: Wire<Frame, Event>(driver, event: { $0 }).wires)
  }

  /// Polls them, and sends the writes that the reducer puts in the frame. Each write ends in exactly one event.
  @inlinable public init(
    _ port: String, polling polls: [Modbus.Poll<Event>] = [], writing writes: WritableKeyPath<Frame, Modbus.Writes>,
    event: @escaping (Modbus.Receipt) -> Event, options: Modbus.Options = Modbus.Options()
  ) {
    let driver = ModbusDriver(port: port, polls: polls, options: options, wrapReceipt: event)
    self.init(wires: Wire<Frame, Event>(driver, model: writes, event: { $0 }).wires)
  }

  @usableFromInline init(wires: WireGroup<Frame, Event>) {
    self.wires = wires
  }
}

extension WiringBuilder {
  /// Adds a Modbus client. This overload lets its types be inferred.
  public static func buildExpression(_ client: ModbusClient<Frame, Event>) -> WireGroup<Frame, Event> { client.wires }
}

extension Modbus {
  /// A point that is read again and again, and the event that each reading becomes.
  public struct Poll<Event> {
    fileprivate let plan: PollPlan
    @usableFromInline let wrap: (_ bits: UInt64, Failure?) -> Event

    /// Reads `point` as soon as the port connects, and then at each `interval`, or as often as the bus allows.
    @inlinable @inline(__always)
    public init<Value>(_ point: Point<Value>, every interval: Duration, event: @escaping (Reading<Value>) -> Event) {
      // Formed in the app's module, the closure is specialised for its types.
      self.init(point, interval: interval) { bits, failure in
        event(failure.map { Reading(failure: $0) } ?? Reading(Value(registerBits: bits)))
      }
    }

    @usableFromInline init<Value>(
      _ point: Point<Value>, interval: Duration, wrap: @escaping (UInt64, Failure?) -> Event
    ) {
      plan = PollPlan(field: point.field, interval: interval)
      self.wrap = wrap
    }
  }
}

/// Gives the session's news the app's types.
@usableFromInline struct ModbusDriver<Event>: Driver {
  private let port: String
  private let options: Modbus.Options
  @usableFromInline let polls: [Modbus.Poll<Event>]
  @usableFromInline let wrapReceipt: ((Modbus.Receipt) -> Event)?
  @usableFromInline var session: Session?

  @usableFromInline init(
    port: String, polls: [Modbus.Poll<Event>], options: Modbus.Options, wrapReceipt: ((Modbus.Receipt) -> Event)?
  ) {
    (self.port, self.polls, self.options) = (port, polls, options)
    self.wrapReceipt = wrapReceipt
  }

  @usableFromInline var claims: [Claim] { [.port(port)] }

  @usableFromInline mutating func start(_ context: DriverContext) throws {
    session = try Session(port: port, polls: polls.map(\.plan), options: options, context)
  }

  @usableFromInline func render(_ writes: Modbus.Writes, _ context: DriverContext) {
    for command in writes.commands { session?.add(command) }
    context.markReady()
  }

  @inlinable func nextEvent(_ context: DriverContext) throws -> Event? {
    switch try session?.next(context) {
    case .value(let poll, let bits): polls[poll].wrap(bits, nil)
    case .failure(let poll, let failure): polls[poll].wrap(0, failure)
    case .receipt(let receipt): wrapReceipt?(receipt)
    case nil: nil
    }
  }
}
