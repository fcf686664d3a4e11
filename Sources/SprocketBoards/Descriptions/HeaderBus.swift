/// A controller that a board's description brings out to its header, such as `i2c1`.
public struct HeaderBus: Hashable, Sendable {
  /// A pin that belongs to one of the controller's numbered lines: a chip select, or an output.
  public struct Channel: Hashable, Sendable {
    /// The controller's number for the line. Two pins may have the same.
    public let number: Int
    /// The pin's position, such as `J8:12`.
    public let pin: String
    /// What it takes to turn it on.
    public let setup: String?
    package let config: [String]
  }

  /// What a wiring file calls it.
  public let name: String
  /// What sort of bus it is, such as `i2c`.
  public let kind: String
  /// The controller's name in the device tree or in sysfs, by which it is found.
  public internal(set) var controller: String?
  /// The path that it usually has, by which a wiring file that gives a path is checked.
  public let device: String?
  /// The positions of the pins that it always takes, by the name of their signal.
  public let pins: [String: String]
  /// The pins that it takes one at a time.
  public let channels: [Channel]
  /// What it takes to turn it on.
  public let setup: String?
  /// The same, as lines of `config.txt`.
  package let config: [String]
}
