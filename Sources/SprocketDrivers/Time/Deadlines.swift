import SprocketCore

/// Any number of deadlines that come and go with the frame. The model is a ``Schedule``; the event is the key.
///
/// Each behaves like a ``Deadline``. Keys that one event sets to the same instant fire in ascending order.
public struct Deadlines<Key: Hashable & Comparable>: Driver {
  @usableFromInline struct Entry {
    /// Its deadline and its lane.
    @usableFromInline let id: Int
    @usableFromInline let time: Instant

    @inlinable init(id: Int, time: Instant) {
      self.id = id
      self.time = time
    }
  }

  @usableFromInline var entries: [Key: Entry] = [:]
  /// The key that each id serves. An id is reused once its key has gone.
  @usableFromInline var keys: [Key] = []
  @usableFromInline var freeIDs: [Int] = []
  @usableFromInline var scratch: [Key] = []
  @usableFromInline var firedID: Int?
  /// That of a schedule with the same entries.
  @usableFromInline var digest: UInt64 = 0

  /// Makes the driver.
  public init() {}

  public var wireNeeds: WireNeeds { [.model, .event] }

  @inlinable public mutating func render(_ model: Schedule<Key>, _ context: DriverContext) {
    scratch.removeAll(keepingCapacity: true)
    scratch.append(contentsOf: model.changedKeys)
    // A dictionary's order differs from run to run, and the order of ties must not.
    scratch.sort()
    for index in scratch.indices where index == 0 || scratch[index] != scratch[index - 1] {
      let key = scratch[index]
      digest = digest &- Schedule.hash(key, entries[key]?.time) &+ Schedule.hash(key, model[key])
    }
    if digest != model.digest { compareEveryKey(with: model) }
    for index in scratch.indices { set(scratch[index], to: model[scratch[index]], context) }
  }

  @inlinable mutating func compareEveryKey(with model: Schedule<Key>) {
    scratch.removeAll(keepingCapacity: true)
    for key in entries.keys where model[key] == nil { scratch.append(key) }
    for (key, time) in model.times where entries[key]?.time != time { scratch.append(key) }
    scratch.sort()
    digest = model.digest
  }

  @inlinable mutating func set(_ key: Key, to time: Instant?, _ context: DriverContext) {
    guard entries[key]?.time != time else { return }
    let id = entries[key]?.id ?? takeID(for: key)
    context.withdrawEvents(inLane: id)
    entries[key] = time.map { Entry(id: id, time: $0) }
    if let time {
      context.setDeadline(time, id: id)
    } else {
      context.cancelDeadline(id: id)
      freeIDs.append(id)
    }
  }

  @inlinable mutating func takeID(for key: Key) -> Int {
    guard let id = freeIDs.popLast() else {
      keys.append(key)
      return keys.count - 1
    }
    keys[id] = key
    return id
  }

  @inlinable public mutating func wake(deadline id: Int, _ context: DriverContext) {
    firedID = id
  }

  @inlinable public mutating func nextEvent(_ context: DriverContext) -> Key? {
    guard let id = firedID.take() else { return nil }
    context.putNextEvent(inLane: id)
    return keys[id]
  }
}
