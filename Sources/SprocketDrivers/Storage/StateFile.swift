import SprocketJSON
import SprocketKinds

/// The files of one stored value, and the order of writing that a power cut cannot spoil.
///
/// A file is replaced only once the new one is whole on the disk. ``StateSearch`` decides which file to read.
final class StateFile: Sendable {
  let name: String
  private let version: Int
  private let disk: any StateDisk
  private let log: Log
  private let waker: Waker
  private let names: Names
  /// The file that is written, and what must first be done, in order.
  private let plan: Locked<(target: String, chores: [StateChore])>
  private let outcome: Locked<StoredEvent?> = Locked(nil)

  /// The names that one loop is using, in lower case.
  private final class Names: Sendable {
    let used: Locked<Set<String>> = Locked([])
  }

  init(named given: String, version: Int, _ context: DriverContext) throws {
    let (name, host) = (context.qualified(given), try context.host)
    let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") }
    guard isPlain, (1...100).contains(name.count) else {
      throw Fault(.other, "'\(name.printable)' cannot name stored state; use up to 100 letters, digits, '-' and '_'")
    }
    names = host.shared(Names.self, make: Names.init)
    guard names.used.withLock({ $0.insert(name.lowercased()).inserted }), try host.disk.claim(name) else {
      throw Fault(.other, "two wires store their state as '\(name)'; give each its own name, or each scope a prefix")
    }
    (self.name, self.version, disk, log, waker) = (name, version, host.disk, context.log, context.waker)
    plan = Locked((name + ".json", []))
  }

  func load<Value: Encodable>(_ decode: @escaping (StateRecord) throws -> (Value, isMigrated: Bool)) throws
    -> StateSearch<Value>.Found
  {
    var search = StateSearch(version: version, disk: disk, log: log, decode: decode)
    let found = try search.run(from: name + ".json")
    plan.withLock { $0 = (found.target, search.chores) }
    // The copy of a file that does not fit is made even if nothing will be written. A later write tries it again.
    if !found.needsWriting, found.isBeside { disk.perform { [self] in try? doChores() } }
    return found
  }

  /// Encodes and writes off the loop, and wakes the driver when there is an outcome to take.
  func save(_ value: some Encodable & Sendable) {
    disk.perform { [self] in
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
    if disk.finish() { return true }
    log.error("\(disk.path)/\(target) may be out of date: the disk did not answer in time")
    return false
  }

  func close() {
    names.used.withLock { _ = $0.remove(name.lowercased()) }
    disk.release(name)
  }

  private var target: String { plan.withLock { $0.target } }

  /// A cut between the two renames leaves no current file, and the previous one is then the last that was saved.
  private func replace(with bytes: [UInt8]) throws(DiskError) {
    try doChores()
    try disk.write(bytes, to: target + ".new")
    if disk.contains(target) { try disk.rename(target, to: target + ".previous") }
    try disk.rename(target + ".new", to: target)
    try disk.sync()
  }

  private func doChores() throws(DiskError) {
    while let chore = plan.withLock({ $0.chores.first }) {
      try perform(chore)
      plan.withLock { _ = $0.chores.removeFirst() }
    }
  }

  private func perform(_ chore: StateChore) throws(DiskError) {
    var number = 1
    switch chore {
    case .setAside(let name, let label):
      while disk.contains("\(name).\(label)-\(number)") { number += 1 }
      if disk.contains(name) { try disk.rename(name, to: "\(name).\(label)-\(number)") }
      try disk.sync()
    case .keepCopy(let bytes, let name):
      try disk.replace(name, with: bytes, through: target + ".new")
    case .keepNumberedCopy(let bytes, let stem):
      while let kept = try disk.read("\(stem)-\(number)") {
        if kept == bytes { return }
        number += 1
      }
      try perform(.keepCopy(bytes, as: "\(stem)-\(number)"))
    }
  }

  private func attempt(_ write: () throws -> Void) -> StoredEvent {
    do {
      try write()
      return .saved
    } catch {
      log.error("cannot save \(disk.path)/\(target): \(error)")
      let kind = (error as? DiskError)?.kind
      return kind == .full ? .diskFull : kind == .readOnly ? .diskReadOnly : .writeFailed
    }
  }
}
