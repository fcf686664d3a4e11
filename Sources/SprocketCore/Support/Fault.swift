/// A failure that the app cannot act on. Thrown from a driver, it makes the outputs safe and ends the process.
public struct Fault: Error, Equatable, Sendable, CustomStringConvertible {
  /// What sort of thing went wrong, which decides the exit status.
  public struct Kind: Hashable, Sendable {
    /// The status that the process exits with, from `sysexits.h`.
    public let exitStatus: Int32

    /// The command line is wrong.
    public static let usage: Kind = Kind(exitStatus: 64)
    /// A pin is missing, busy or forbidden.
    public static let unavailable: Kind = Kind(exitStatus: 69)
    /// The wiring file is wrong, or does not fit the app.
    public static let configuration: Kind = Kind(exitStatus: 78)
    /// Anything else.
    public static let other: Kind = Kind(exitStatus: 1)
  }

  /// What sort of thing went wrong.
  public let kind: Kind

  /// The file or device, the cause and the fix.
  public let description: String

  /// Makes a fault. Say which device, what happened and what to do about it.
  public init(_ kind: Kind = .other, _ description: String) {
    self.kind = kind
    self.description = description
  }

  /// The fault that any error amounts to.
  package init(_ error: any Error) {
    self = error as? Fault ?? Fault(.other, "\(error)")
  }
}
