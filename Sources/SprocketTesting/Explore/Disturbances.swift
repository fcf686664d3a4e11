/// The kinds of thing that `explore` may do to an app.
public struct Disturbances: OptionSet, Sendable {
  public let rawValue: Int

  public init(rawValue: Int) {
    self.rawValue = rawValue
  }

  /// Presses and switches inputs, and sets what sensors read.
  public static var inputs: Disturbances { Disturbances(rawValue: 1 << 0) }
  /// Sends messages and random bytes on ports.
  public static var traffic: Disturbances { Disturbances(rawValue: 1 << 1) }
  /// Changes controls within their ranges.
  public static var controls: Disturbances { Disturbances(rawValue: 1 << 2) }
  /// Unplugs ports and parts, makes chips fail, and mends them.
  public static var deviceFaults: Disturbances { Disturbances(rawValue: 1 << 3) }
  /// Switches the world's faults on and off.
  public static var worldFaults: Disturbances { Disturbances(rawValue: 1 << 4) }
  /// Sets the calendar clock forward and back, if the app reads it.
  public static var clockJumps: Disturbances { Disturbances(rawValue: 1 << 5) }
  /// Cuts the power, so that the app starts again from its stored state.
  public static var powerCuts: Disturbances { Disturbances(rawValue: 1 << 6) }

  /// Every kind, with those that later releases add.
  public static var all: Disturbances { Disturbances(rawValue: ~0) }
}
