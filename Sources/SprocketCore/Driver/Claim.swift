/// A pin or port that a driver needs, by the name that the wiring file gives it.
public struct Claim: Hashable, Sendable {
  package enum Kind: Sendable { case input, output, port }

  package let kind: Kind
  package var name: String

  /// A pin that the driver reads.
  public static func input(_ name: String) -> Claim { Claim(kind: .input, name: name) }

  /// A pin that the driver drives.
  public static func output(_ name: String) -> Claim { Claim(kind: .output, name: name) }

  /// A serial port.
  public static func port(_ name: String) -> Claim { Claim(kind: .port, name: name) }
}
