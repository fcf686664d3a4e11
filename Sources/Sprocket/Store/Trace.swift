/// One thing that a store did, for a logging hook.
public struct Trace: Sendable, CustomStringConvertible {
  /// What sort of thing it was.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    public let description: String

    /// A named action ended. The duration is how long it ran.
    public static let action: Kind = Kind(description: "action")
    /// An event was reduced. The duration is the reducer's.
    public static let reduction: Kind = Kind(description: "reduction")
    /// That event changed a field of the frame.
    public static let change: Kind = Kind(description: "change")
    /// That event emitted an activity.
    public static let activity: Kind = Kind(description: "activity")
  }

  /// What sort of thing it was.
  public let kind: Kind
  /// The action's name, the event, the field with its old and new value, or the activity.
  public let name: String
  /// The file in which it was performed, sent or emitted. For the event of a wire, the one that made the store.
  public let file: String
  /// The line in that file.
  public let line: Int
  /// How long the action or the reduction took.
  public let duration: Duration

  init(kind: Kind, name: String, origin: Origin, duration: Duration) {
    self.kind = kind
    self.name = name.printable
    self.duration = duration
    (file, line) = (origin.file.description, Int(origin.line))
  }

  public var description: String {
    "\(kind) \(name) (\(file.lastPathPart):\(line), \(duration.written))"
  }
}

/// Times each reduction, and tells a hook what came of it.
final class Tracer<Frame: Sendable>: Sendable {
  private let hook: @Sendable (Trace) -> Void
  private let state: Locked<(frame: Frame, start: SuspendingClock.Instant, duration: Duration)>

  init(hook: @escaping @Sendable (Trace) -> Void, seed: Frame) {
    self.hook = hook
    state = Locked((seed, .now, .zero))
  }

  func begin() { state.withLock { $0.start = .now } }
  func end() { state.withLock { $0.duration = $0.start.duration(to: .now) } }

  func report(_ sent: Sent<some Any>, frame: Frame, _ context: DriverContext) {
    let (old, duration) = state.withLock { state in
      defer { state.frame = frame }
      return (state.frame, state.duration)
    }
    hook(Trace(kind: .reduction, name: "\(sent.event)", origin: sent.origin, duration: duration))
    for (path, old, new) in Fields.differences(from: old, to: frame) {
      let name = "\(path.isEmpty ? "frame" : path): \(old ?? "nothing") -> \(new ?? "nothing")"
      hook(Trace(kind: .change, name: name, origin: sent.origin, duration: duration))
    }
    context.forEachActivity { hook(Trace(kind: .activity, name: "\($0.value)", origin: $0.origin, duration: duration)) }
  }
}
