/// A model that carries commands, such as bytes to send, beside its levels.
///
/// It is rendered whenever it holds commands, even the same ones again. The runtime then clears them, so a frame
/// that is kept, restored or reset never repeats one. If the model is `Codable`, leave the commands out of its keys.
public protocol CommandModel: Equatable {
  /// The type of ``summary``.
  associatedtype Summary: Equatable = Self

  /// What the runtime keeps of the model that it last rendered, to tell whether the levels have changed.
  ///
  /// By default it is a copy without the commands. A large model can give something smaller, and is then never copied.
  var summary: Summary { get }

  /// Whether the last event left anything to do.
  var hasCommands: Bool { get }

  /// Forgets the commands and keeps the levels.
  mutating func clearCommands()
}

extension CommandModel where Summary == Self {
  @inlinable public var summary: Self {
    var levels = self
    levels.clearCommands()
    return levels
  }
}
