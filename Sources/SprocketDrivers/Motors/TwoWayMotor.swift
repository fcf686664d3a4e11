import SprocketCore

/// A motor that runs between two limit switches, such as that of a gate, a vent or a valve.
///
/// It has the outputs `open` and `close` and the inputs `opened` and `closed`, after its scope's prefix.
///
/// ```swift
/// case .button(.pressed): frame.gate.move(open: !frame.gate.isOpen, at: context.now)
/// …
/// Scope(TwoWayMotor(timeout: .seconds(30)), frame: \.gate, event: Event.gate, prefix: "gate-")
/// ```
public struct TwoWayMotor: Component {
  /// Where the motor is, and where it is going. It stands still until it is first told to move.
  public struct Frame: Hashable, Sendable, Codable {
    /// Whether a move has run out of time. It stays true until a later move arrives, or ``reset(at:)`` is called.
    public private(set) var isJammed: Bool = false

    fileprivate var isOpenSwitchOn: Bool = false
    fileprivate var isClosedSwitchOn: Bool = false
    fileprivate var wantsOpen: Bool?
    fileprivate var movingSince: Instant?
    private var hasGivenUp: Bool = false

    /// Makes the frame of a motor that stands still.
    public init() {}

    /// Whether the switch `opened` is on, and the other is not.
    public var isOpen: Bool { isOpenSwitchOn && !isClosedSwitchOn }
    /// Whether the switch `closed` is on, and the other is not.
    public var isClosed: Bool { isClosedSwitchOn && !isOpenSwitchOn }
    /// Whether the output `open` is on.
    public var isOpening: Bool { movingSince != nil && wantsOpen == true && !isOpenSwitchOn }
    /// Whether the output `close` is on.
    public var isClosing: Bool { movingSince != nil && wantsOpen == false && !isClosedSwitchOn }

    /// Sends the motor to one end. Asking again for the same end changes nothing, even after a jam.
    public mutating func move(open: Bool, at now: Instant) {
      guard open != wantsOpen else { return }
      (wantsOpen, movingSince, hasGivenUp) = (open, nil, false)
      follow(at: now)
    }

    /// Stops the motor where it is, until the next ``move(open:at:)``.
    public mutating func stop() {
      (wantsOpen, movingSince) = (nil, nil)
    }

    /// Forgets a jam, and tries the move again.
    public mutating func reset(at now: Instant) {
      (isJammed, hasGivenUp) = (false, false)
      follow(at: now)
    }

    fileprivate mutating func follow(at now: Instant) {
      guard let wantsOpen, !hasGivenUp else { return }
      let hasArrived: Bool = wantsOpen ? isOpen : isClosed
      if hasArrived, movingSince != nil { isJammed = false }
      movingSince = hasArrived ? nil : movingSince ?? now
    }

    fileprivate mutating func giveUp() {
      (isJammed, hasGivenUp, movingSince) = (true, true, nil)
    }
  }

  /// News of a limit switch, or of the time-out.
  public struct Event: Hashable, Sendable, Codable {
    fileprivate enum Cause: Hashable, Codable {
      case opened(Bool)
      case closed(Bool)
      case timeout
    }

    fileprivate let cause: Cause
  }

  private let timeout: Duration

  /// Makes a motor that is stopped, and counts as jammed, if a move takes longer than `timeout`.
  public init(timeout: Duration) {
    self.timeout = timeout
  }

  public func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event.cause {
    case .opened(let isOn): frame.isOpenSwitchOn = isOn
    case .closed(let isOn): frame.isClosedSwitchOn = isOn
    case .timeout: frame.giveUp()
    }
    frame.follow(at: context.now)
  }

  public var wiring: some Wiring<Frame, Event> {
    Wire(Input("opened"), event: { Event(cause: .opened($0.isOn)) })
    Wire(Input("closed"), event: { Event(cause: .closed($0.isOn)) })
    Wire(Output("open"), model: \.isOpening)
    Wire(Output("close"), model: \.isClosing)
    Wire(Deadline(), model: { $0.movingSince.map { $0 + timeout } }, event: Event(cause: .timeout))
  }
}
