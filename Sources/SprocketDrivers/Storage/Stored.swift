import SprocketCore
import SprocketJSON

/// Keeps a part of the frame on disk, and puts it back before the first render of the next run.
///
/// ```swift
/// Wire(Stored("totals"), model: \.totals, event: Event.stored)
/// ```
///
/// A power cut at any moment leaves the last value that was ``StoredEvent/saved``, or a later one. Parts that must
/// agree with each other belong in one value. Do not store an ``Instant``: it means nothing after a reboot.
public struct Stored<Model: Codable & Equatable & Sendable>: RestoringDriver {
  /// What was found at the start, and what became of each write.
  public typealias Event = StoredEvent

  /// However short the interval, a disk that fails is not tried again sooner than this.
  private static var retryInterval: Duration { .seconds(5) }

  private let name: String
  private let interval: Duration
  private let version: Int
  private let migrate: (OldState) throws -> Model?

  private var isUrgent: (Model, Model) -> Bool = { _, _ in false }
  private var file: StateFile?
  private var pending: [StoredEvent] = []
  /// `latest` is the model as it was last rendered. `written` is what the disk has or is about to have, or nil if that
  /// is not known.
  private var latest: Model?
  private var written: Model?
  private var isWriting: Bool = false
  private var nextWriteAt: Instant = .zero
  /// Set by an urgent change, until a write has begun.
  private var skipsInterval: Bool = false
  private var wasUrgent: Bool = false
  private var retryAt: Instant = .zero

  /// Makes the driver.
  /// - Parameters:
  ///   - name: The file's name without `.json`: letters, digits, `-` and `_`.
  ///   - interval: The least time between two writes, which spares an SD card. A change after a quiet spell is written
  ///     at once, and a stop writes whatever is left.
  ///   - version: Raise it when the meaning or the shape of the value changes. A new field needs no new version if it
  ///     is optional, and starts as nil, or if the seed has a value in its place.
  ///   - migrate: Makes the value from a file of an earlier version. Return nil to decode that file as it is.
  public init(
    _ name: String, every interval: Duration = .seconds(60), version: Int = 1,
    migrate: @escaping (OldState) throws -> Model? = { _ in nil }
  ) {
    self.name = name
    self.interval = interval
    self.version = version
    self.migrate = migrate
  }

  /// The same driver, which writes some changes without waiting for its interval: a revoked card, or a new setting.
  /// - Parameter isUrgent: Gets the value before a change and after it. By default every change is urgent.
  public func savingAtOnce(when isUrgent: @escaping (_ old: Model, _ new: Model) -> Bool = { _, _ in true }) -> Stored {
    var stored = self
    stored.isUrgent = isUrgent
    return stored
  }

  public mutating func restore(_ model: inout Model, _ context: DriverContext) throws {
    let file = try StateFile(named: name, version: version, context)
    self.file = file
    context.stopLast()
    let seed = try? JSON(encoding: model)
    let found = try file.load { [version, migrate] stored in
      let migrated = stored.version < version ? try migrate(OldState(version: stored.version, json: stored.value)) : nil
      return (try migrated ?? stored.value.decode(Model.self, defaults: seed), migrated != nil)
    }
    model = found.value ?? model
    written = found.needsWriting ? nil : model
    pending.append(found.event)
  }

  public mutating func render(_ model: Model, _ context: DriverContext) {
    if let latest, isUrgent(latest, model) { skipsInterval = true }
    latest = model
    writeWhenDue(context)
  }

  public mutating func wake(deadline id: Int, _ context: DriverContext) {
    writeWhenDue(context)
  }

  public mutating func wake(notice: Notice, _ context: DriverContext) {
    takeOutcome(context)
    writeWhenDue(context)
  }

  public mutating func nextEvent(_ context: DriverContext) -> StoredEvent? {
    pending.isEmpty ? nil : pending.removeFirst()
  }

  public mutating func stop(_ context: DriverContext) {
    defer { file?.close() }
    guard let file, let latest, file.finish() else { return }
    takeOutcome(context)
    guard differs(written, latest) else { return }
    file.save(latest)
    if file.finish() { takeOutcome(context) }
  }

  private mutating func writeWhenDue(_ context: DriverContext) {
    guard !isWriting, let latest, latest != written else { return }
    let due = skipsInterval ? retryAt : max(nextWriteAt, retryAt)
    guard context.now >= due else { return context.setDeadline(due) }
    // This comparison treats a NaN as equal to a NaN. It is slow, so it is made only once a write is due.
    guard differs(written, latest) else { return }
    wasUrgent = skipsInterval
    (isWriting, skipsInterval, written, nextWriteAt) = (true, false, latest, context.now + interval)
    file?.save(latest)
  }

  private mutating func takeOutcome(_ context: DriverContext) {
    guard let event = file?.takeOutcome() else { return }
    isWriting = false
    pending.append(event)
    guard event != .saved else { return }
    written = nil
    retryAt = context.now + Self.retryInterval
    skipsInterval = skipsInterval || wasUrgent
  }
}
