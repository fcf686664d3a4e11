/// Something that a device takes, and that the wiring file must not give to another.
public struct Resource: Hashable, Sendable {
  package let line: LineAddress?
  let title: String
  let noun: String
  /// What the device uses a line as, such as "TX". Nil if the line is the device.
  package private(set) var use: String?
  private(set) var bus: String?
  private(set) var isCertain: Bool = true
  /// What it takes to give a line that use, as a sentence.
  package private(set) var setup: String?
  /// The same as lines of `config.txt`, and the controller that is running once they are in effect.
  package private(set) var config: [String] = []
  package private(set) var controller: String?

  /// Anything that has a name.
  /// - Parameters:
  ///   - title: What tells it from all others, such as "/dev/ttyS0" or "0x44 on i2c1".
  ///   - noun: What sort of thing it is, such as "device" or "address".
  public init(_ title: String, noun: String) {
    (line, self.title, self.noun) = (nil, title, noun)
  }

  /// A GPIO line.
  /// - Parameters:
  ///   - line: The line.
  ///   - use: What the device uses it as, such as "SDA".
  ///   - bus: Devices that name the same bus share the line.
  ///   - isCertain: False if the device might do without it. Taking it again is then a warning.
  ///   - setup: What it takes to give the line that use, as a sentence for `sprocket pinout`.
  public init(
    line: LineAddress, as use: String? = nil, bus: String? = nil, isCertain: Bool = true, setup: String? = nil
  ) {
    (self.line, title, noun) = (line, line.description.lowercased(), "pin")
    (self.use, self.bus, self.isCertain, self.setup) = (use, bus, isCertain, setup)
  }

  package func turnedOn(by config: [String], controller: String?) -> Resource {
    var resource = self
    (resource.config, resource.controller) = (config, controller)
    return resource
  }
}
