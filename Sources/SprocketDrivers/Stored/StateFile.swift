import SprocketCore
import SprocketJSON

/// The files of one stored value: which to read, and the order of writing that a power cut cannot spoil.
///
/// Nothing is ever overwritten unless a good file succeeds it. One that cannot be used gets a new name instead.
final class StateFile: Sendable {
  struct Found<Value> {
    let value: Value?
    let event: StoredEvent
    /// Whether the current file differs from what this version would write.
    let needsWriting: Bool
  }

  /// What must be done, in order, before the current file may be replaced.
  private enum Chore {
    case setAside(String, label: String)
    case keepCopy([UInt8], as: String)
  }

  private let current: String
  private let version: Int
  private let folder: any StateFolder
  private let log: Log
  private let waker: Waker
  private let chores: Locked<[Chore]> = Locked([])
  private let outcome: Locked<StoredEvent?> = Locked(nil)

  private var previous: String { current + ".previous" }

  init(named given: String, version: Int, _ context: DriverContext) throws {
    let (name, board) = (context.qualified(given), try context.board())
    let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") }
    guard isPlain, (1...100).contains(name.count) else {
      throw Fault(.other, "'\(name.printable)' cannot name stored state; use up to 100 letters, digits, '-' and '_'")
    }
    guard board.storedNames.insert(name.lowercased()).inserted else {
      throw Fault(.other, "two wires store their state as '\(name)'; give each its own name, or each scope a prefix")
    }
    current = name + ".json"
    self.version = version
    folder = board.hardware.state
    log = context.log
    waker = context.waker
    try folder.claim()
  }

  // MARK: Reading

  func load<Value: Encodable>(_ decode: (StateRecord) throws -> Value) -> Found<Value> {
    var (hasSkipped, hasKeptCopy) = (false, false)
    // The last is what this version left when a later one took over, which a rollback comes back to.
    for name in [current, previous, copyName(ofVersion: version)] {
      do throws(StateRecord.Unusable) {
        guard let record = try read(name) else { continue }
        // Before the migration, so that a rollback finds it even if that fails.
        if record.version < version, !hasKeptCopy {
          add(.keepCopy(record.bytes, as: copyName(ofVersion: record.version)))
          hasKeptCopy = true
        }
        let value = try use(record, decode)
        let isSame = record.version == version && (try? JSON(encoding: value)) == record.value
        if !isSame, record.version == version { add(.keepCopy(record.bytes, as: copyName(ofVersion: version))) }
        if hasSkipped { log.warning("\(folder.path)/\(name) is used instead") }
        let event: StoredEvent = hasSkipped ? .recovered : record.version == version ? .restored : .migrated
        return Found(value: value, event: event, needsWriting: !isSame || name != current)
      } catch {
        log.error("\(folder.path)/\(name) cannot be used, and is kept aside as .\(error.label)-N: \(error.reason)")
        add(.setAside(name, label: error.label))
        hasSkipped = true
      }
    }
    return Found(value: nil, event: hasSkipped ? .lost : .fresh, needsWriting: hasSkipped)
  }

  private func read(_ name: String) throws(StateRecord.Unusable) -> StateRecord? {
    let bytes: [UInt8]?
    do { bytes = try folder.read(name) } catch { throw StateRecord.Unusable(reason: error.description) }
    guard let bytes else { return nil }
    return try StateRecord(bytes)
  }

  private func use<Value>(_ record: StateRecord, _ decode: (StateRecord) throws -> Value) throws(StateRecord.Unusable)
    -> Value
  {
    guard record.version <= version else {
      throw StateRecord.Unusable(reason: "it has version \(record.version), and this app \(version)", label: "newer")
    }
    do {
      return try decode(record)
    } catch {
      let fix = record.version == version ? "raise 'version' and give 'migrate'" : "handle it in 'migrate'"
      throw StateRecord.Unusable(reason: "its version \(record.version) does not fit: \(error); \(fix)", label: "unfit")
    }
  }

  private func copyName(ofVersion version: Int) -> String { "\(current).v\(version)" }

  private func add(_ chore: Chore) {
    chores.withLock { $0.append(chore) }
  }

  // MARK: Writing

  /// Encodes and writes off the loop, and wakes the driver when there is an outcome to take.
  func save(_ value: some Encodable & Sendable) {
    folder.perform { [self] in
      let event = attempt { try replace(with: StateRecord(version: version, value: JSON(encoding: value)).bytes) }
      outcome.withLock { $0 = event }
      waker.wake()
    }
  }

  func takeOutcome() -> StoredEvent? {
    outcome.withLock { $0.take() }
  }

  /// Waits for the write that is under way, and says whether it ended.
  func finish() -> Bool {
    if folder.finish() { return true }
    log.error("\(folder.path)/\(current) may be out of date: the disk did not answer in time")
    return false
  }

  /// A cut between the two renames leaves no current file, and the previous one is then the last that was saved.
  private func replace(with bytes: [UInt8]) throws(DiskError) {
    while let chore = chores.withLock({ $0.first }) {
      try perform(chore)
      chores.withLock { _ = $0.removeFirst() }
    }
    try folder.write(bytes, to: current + ".new")
    if folder.contains(current) { try folder.rename(current, to: previous) }
    try folder.rename(current + ".new", to: current)
    try folder.sync()
  }

  private func perform(_ chore: Chore) throws(DiskError) {
    switch chore {
    case .setAside(let name, let label):
      var number = 1
      while folder.contains("\(name).\(label)-\(number)") { number += 1 }
      if folder.contains(name) { try folder.rename(name, to: "\(name).\(label)-\(number)") }
    case .keepCopy(let bytes, let name):
      try folder.write(bytes, to: current + ".new")
      try folder.rename(current + ".new", to: name)
    }
    try folder.sync()
  }

  private func attempt(_ write: () throws -> Void) -> StoredEvent {
    do {
      try write()
      return .saved
    } catch {
      log.error("cannot save \(folder.path)/\(current): \(error)")
      let kind = (error as? DiskError)?.kind
      return kind == .full ? .diskFull : kind == .readOnly ? .diskReadOnly : .writeFailed
    }
  }
}
