/// Something that the loop tells a driver that asked for it.
public struct Notice: Hashable, Sendable {
  private enum Kind { case hangUp, stopping, turnEnded, woken }

  private let kind: Kind

  /// The process got SIGHUP. If no driver subscribes to this, SIGHUP stops the app.
  public static var hangUp: Notice { Notice(kind: .hangUp) }
  /// The app is stopping cleanly, and its outputs are already safe. Needs ``DriverContext/subscribe(to:)``.
  public static var stopping: Notice { Notice(kind: .stopping) }
  /// The loop is about to wait. Follows ``DriverContext/wakeAtEndOfTurn()``.
  public static var turnEnded: Notice { Notice(kind: .turnEnded) }
  /// Another thread called the driver's ``Waker``.
  public static var woken: Notice { Notice(kind: .woken) }
}
