/// A reducer and its wiring. An ``App`` is one, and a ``Scope`` makes one a part of another.
public protocol Component<Frame, Event>: Sendable {
  /// The whole state.
  associatedtype Frame: Sendable
  /// Everything that can happen.
  associatedtype Event: Sendable
  /// The type of ``wiring``, which the compiler infers.
  associatedtype Wires: Wiring<Frame, Event>

  /// Folds one event into the frame. It must not block, read a clock or touch anything but `frame`.
  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context)

  /// The drivers, each joined to its part of the frame and its case of the event. It is read once, at the start.
  @WiringBuilder<Frame, Event> var wiring: Wires { get }
}
