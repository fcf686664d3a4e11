import CMosquitto
import Glibc
import SprocketKinds
import Synchronization

/// The two bounded queues between the loop and the broker's thread. Neither holds the lock for more than a moment.
final class Mailbox: Sendable, CustomReflectable {
  struct Queue<Element> {
    private static var countLimit: Int { 128 }
    private static var byteLimit: Int { 1 << 20 }

    private(set) var elements: [(element: Element, size: Int)] = []
    private var size: Int = 0

    var isFull: Bool { elements.count >= Self.countLimit || size >= Self.byteLimit }
    var isHalfFull: Bool { elements.count >= Self.countLimit / 2 || size >= Self.byteLimit / 2 }

    mutating func push(_ element: Element, size: Int) {
      elements.append((element, size))
      self.size += size
    }

    mutating func pop() -> Element? {
      guard !elements.isEmpty else { return nil }
      size -= elements[0].size
      return elements.removeFirst().element
    }
  }

  struct State {
    var incoming: Queue<TransportNews> = Queue()
    var outgoing: Queue<Outgoing> = Queue()
    var wantsConnection: Bool = false
    var isConnected: Bool = false
    var isClosing: Bool = false
    /// The app's own messages that have been queued on this connection, and not yet confirmed.
    var unconfirmed: Int = 0
    var loopAwaitsRoom: Bool = false
    var threadAwaitsRoom: Bool = false
    /// Set by the thread and cleared by the loop, which shows that the loop has not hung.
    var awaitsSignOfLife: Bool = false
  }

  private let state: Mutex<State> = Mutex(State())
  private let bell: Descriptor
  let wakeLoop: @Sendable () -> Void

  init(wakeLoop: @escaping @Sendable () -> Void) throws {
    self.wakeLoop = wakeLoop
    let made: Result<Int32, Errno> = systemCall { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) }
    bell = Descriptor(owning: try made.mapError { Fault(.other, "cannot make an eventfd for MQTT: \($0)") }.get())
  }

  var customMirror: Mirror { Mirror(self, children: []) }

  func with<Result: Sendable>(_ body: (inout State) -> Result) -> Result { state.withLock { body(&$0) } }

  func wakeThread() {
    systemCall { eventfd_write(bell.raw, 1) }
  }

  /// Blocks the broker's thread until it is woken, the socket is ready or the time has passed.
  /// - Returns: What the socket is ready for.
  @discardableResult func wait(for limit: Duration?, socket: Int32 = -1, events: Int32 = 0) -> Int32 {
    var watched: [pollfd] = [
      pollfd(fd: bell.raw, events: Int16(POLLIN), revents: 0), pollfd(fd: socket, events: Int16(events), revents: 0),
    ]
    let milliseconds: Int32 = limit.map { Int32(max($0 / .milliseconds(1), 0).rounded(.up)) } ?? -1
    systemCall { poll(&watched, 2, milliseconds) }
    var count: eventfd_t = 0
    if watched[0].revents != 0 { systemCall { eventfd_read(bell.raw, &count) } }
    return Int32(watched[1].revents)
  }
}
