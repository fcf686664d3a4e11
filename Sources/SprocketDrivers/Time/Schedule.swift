import SprocketCore

/// Instants by key: the model of ``Deadlines``. Use it as a dictionary.
///
/// It notes which keys an event changes, so a change costs the same however many deadlines are pending.
public struct Schedule<Key: Hashable & Comparable>: CommandModel, ExpressibleByDictionaryLiteral {
  @usableFromInline var entries: [Key: Instant] = [:]
  /// The sum of a hash of each entry. It tells the driver when the keys that changed are not the whole story, as after
  /// the frame has been reset.
  @usableFromInline var digest: UInt64 = 0
  @usableFromInline var changedKeys: [Key] = []

  /// Every key and its instant.
  @inlinable public var times: [Key: Instant] { entries }

  /// A few bytes that differ when the instants do.
  public struct Summary: Equatable, Sendable {
    @usableFromInline let digest: UInt64

    @inlinable init(digest: UInt64) {
      self.digest = digest
    }
  }

  @inlinable public var summary: Summary { Summary(digest: digest) }

  /// Makes a schedule.
  public init(_ times: [Key: Instant] = [:]) {
    for (key, time) in times { self[key] = time }
    changedKeys = []
  }

  public init(dictionaryLiteral entries: (Key, Instant)...) {
    self.init(Dictionary(entries) { $1 })
  }

  /// The instant for a key. Nil cancels it.
  @inlinable public subscript(key: Key) -> Instant? {
    get { times[key] }
    set {
      let old = if let newValue { entries.updateValue(newValue, forKey: key) } else { entries.removeValue(forKey: key) }
      guard old != newValue else { return }
      digest = digest &- Self.hash(key, old) &+ Self.hash(key, newValue)
      // Past this, comparing every key is no slower. It also bounds a schedule that is not wired to anything.
      if changedKeys.count <= times.count { changedKeys.append(key) }
    }
  }

  @inlinable static func hash(_ key: Key, _ time: Instant?) -> UInt64 {
    guard let time else { return 0 }
    var hasher = Hasher()
    hasher.combine(key)
    hasher.combine(time.nanoseconds)
    return UInt64(truncatingIfNeeded: hasher.finalize())
  }

  @inlinable public var hasCommands: Bool { !changedKeys.isEmpty }

  @inlinable public mutating func clearCommands() {
    changedKeys.removeAll(keepingCapacity: true)
  }

  public static func == (left: Schedule, right: Schedule) -> Bool { left.times == right.times }
}

extension Schedule: Sendable where Key: Sendable {}

// Only the times are stored or shown: the summary differs from run to run.
extension Schedule: CustomReflectable {
  public var customMirror: Mirror { Mirror(reflecting: times) }
}

extension Schedule: Codable where Key: Codable {
  public init(from decoder: any Decoder) throws {
    self.init(try decoder.singleValueContainer().decode([Key: Instant].self))
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(times)
  }
}
