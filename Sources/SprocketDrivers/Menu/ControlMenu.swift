import SprocketCore

/// A menu of the app's controls, for a knob with a push button and a small display.
///
/// Turning the knob goes through the controls. A press starts to change one, turning then picks a value, and another
/// press sets it, just as `sprocket set` would. The driver emits what the display should show.
///
/// ```swift
/// case .menu(let menu): frame.menu = menu.text
/// …
/// Wire(ControlMenu(knob: "knob-a", "knob-b", button: "knob"), event: Event.menu)
/// Wire(HD44780("lcd"), model: { DisplayText($0.menu ?? "All is well") })
/// ```
public struct ControlMenu: Driver {
  /// What the menu shows has changed.
  public struct Event: Hashable, Sendable, Codable {
    /// Two lines: a control's name, and its value. Nil when the menu has closed.
    public let text: String?

    /// Makes an event, for a test to send.
    public init(text: String?) {
      self.text = text
    }
  }

  private static let buttonPin: Int = 2

  private let pins: [String]
  private let timeout: Duration
  private var encoder: RotaryEncoder
  private var cursor: MenuCursor?
  private var shown: String?

  /// Makes the driver.
  /// - Parameters:
  ///   - first: The knob's first pin, as for a ``RotaryEncoder``.
  ///   - second: Its second pin.
  ///   - button: The pin of its push button.
  ///   - hasHalfSteps: True for a knob that also rests with both pins on.
  ///   - timeout: How long the menu stays open untouched. A change that has not been set by then is dropped.
  public init(
    knob first: String, _ second: String, button: String, hasHalfSteps: Bool = false, timeout: Duration = .seconds(30)
  ) {
    pins = [first, second, button]
    encoder = RotaryEncoder(first, second, hasHalfSteps: hasHalfSteps)
    self.timeout = timeout
  }

  public var claims: [Claim] { pins.map(Claim.input) }

  public mutating func start(_ context: DriverContext) throws {
    try context.openInputs(pins)
    let cursor: MenuCursor = MenuCursor(among: context.controls)
    context.controls.observe { [weak cursor] index, _ in
      if index == cursor?.control { context.markReady() }
    }
    self.cursor = cursor
  }

  public mutating func wake(edge: Edge, _ context: DriverContext) {
    if edge.pin == Self.buttonPin {
      guard edge.cause == .change, edge.isOn else { return }
      cursor?.press()
    } else {
      encoder.wake(edge: edge, context)
      guard let steps = encoder.nextEvent(context)?.steps, steps != 0 else { return }
      cursor?.turn(by: steps)
    }
    context.setDeadline(context.now + timeout)
  }

  public func wake(deadline id: Int, _ context: DriverContext) {
    cursor?.close()
  }

  public mutating func nextEvent(_ context: DriverContext) -> Event? {
    let text: String? = cursor?.text
    guard text != shown else { return nil }
    shown = text
    return Event(text: text)
  }
}
