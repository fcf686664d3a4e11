import Synchronization

/// A bounded queue through which other threads and tasks send events to the loop.
///
/// ```swift
/// let orders = Inbox<Order>(capacity: 64)
/// var wiring: some Wiring<Frame, Event> { Wire(orders, event: Event.order) }
/// // On any thread:
/// if orders.send(order) == .full { … }
/// ```
///
/// Events from one sender arrive in the order they were sent. Those sent before the loop starts wait for it.
public final class Inbox<Event: Sendable>: Driver, Sendable {
  private struct State: ~Copyable {
    var queue: RingBuffer<Event>
    var waker: Waker?
    var isClosed: Bool = false
  }

  private let state: Mutex<State>

  /// Makes an inbox that holds up to `capacity` events.
  public init(capacity: Int = 256) {
    state = Mutex(State(queue: RingBuffer(capacity: capacity)))
  }

  /// Queues an event without blocking, and says whether it did.
  public func send(_ event: Event) -> SendResult {
    let (result, waker): (SendResult, Waker?) = state.withLock { state in
      guard !state.isClosed else { return (.stopped, nil) }
      return state.queue.push(event) ? (.sent, state.waker) : (.full, nil)
    }
    waker?.wake()
    return result
  }

  public func start(_ context: DriverContext) {
    let waker = context.waker
    state.withLock {
      $0.waker = waker
      $0.isClosed = false
    }
  }

  public func nextEvent(_ context: DriverContext) -> Event? {
    state.withLock { $0.queue.pop() }
  }

  public func stop(_ context: DriverContext) {
    state.withLock {
      $0.waker = nil
      $0.isClosed = true
    }
  }
}

/// What became of an event that another thread sent.
public struct SendResult: Hashable, Sendable, CustomStringConvertible {
  private let name: ShortName

  /// It is queued.
  public static var sent: SendResult { SendResult(name: "sent") }
  /// It is not queued, because the loop is behind. Try again later.
  public static var full: SendResult { SendResult(name: "full") }
  /// It is not queued, because the loop has stopped.
  public static var stopped: SendResult { SendResult(name: "stopped") }

  public var description: String { name.description }
}
