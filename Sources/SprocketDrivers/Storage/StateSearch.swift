import SprocketJSON
import SprocketKinds

/// What must be done before a state file may be replaced.
enum StateChore {
  case setAside(String, label: String)
  case keepCopy([UInt8], as: String)
  case keepNumberedCopy([UInt8], stem: String)
}

/// Decides which file a stored value comes from, and which it is written to. It changes nothing on the disk.
///
/// A sound file that this version cannot use stays where it is, for a rollback or a migration to find. This version
/// then keeps its changes in an interim file beside it.
struct StateSearch<Value: Encodable> {
  struct Found {
    var value: Value?
    var event: StoredEvent
    /// Whether the target differs from what this version would write.
    var needsWriting: Bool
    var target: String
    /// Whether the target is the interim file.
    var isBeside: Bool = false
  }

  private enum Reading {
    case missing
    case value(Value, StateRecord, isSame: Bool)
    case unusable(StateRecord.Unusable, bytes: [UInt8]?)
  }

  private let version: Int
  private let disk: any StateDisk
  private let log: Log
  private let decode: (StateRecord) throws -> (Value, isMigrated: Bool)
  private(set) var chores: [StateChore] = []

  init(version: Int, disk: any StateDisk, log: Log, decode: @escaping (StateRecord) throws -> (Value, isMigrated: Bool))
  {
    (self.version, self.disk, self.log, self.decode) = (version, disk, log, decode)
  }

  mutating func run(from current: String) throws -> Found {
    // `copy` is what this version had stored when a later version took over. After a rollback, the app goes on from it.
    let (interim, copy) = (current + ".interim", "\(current).v\(version)")
    let found = try search([current, current + ".previous", copy], rollingBackTo: copy)
    guard found.isBeside else {
      for name in [interim, interim + ".previous"] where disk.contains(name) {
        log.warning("\(disk.path)/\(name) is from a version that could not use \(current), and is kept aside as .old-N")
        chores.append(.setAside(name, label: "old"))
      }
      return found
    }
    var beside = try search([interim, interim + ".previous"], rollingBackTo: nil)
    if beside.value == nil, case .value(let value, _, _) = try read(copy) {
      log.warning("\(disk.path)/\(copy) is used instead")
      beside.value = value
    }
    return Found(
      value: beside.value, event: beside.value == nil ? .lost : .recovered, needsWriting: false, target: interim,
      isBeside: true)
  }

  /// - Parameter copy: Nil among interim files, where none has to stay in place.
  private mutating func search(_ names: [String], rollingBackTo copy: String?) throws -> Found {
    var hasSkipped = false
    for name in names {
      switch try read(name) {
      case .missing:
        continue
      case .value(let value, let record, let isSame):
        if !isSame { chores.append(.keepCopy(record.bytes, as: "\(names[0]).v\(record.version)")) }
        if hasSkipped { log.warning("\(disk.path)/\(name) is used instead") }
        let event: StoredEvent = hasSkipped ? .recovered : record.version == version ? .restored : .migrated
        return Found(value: value, event: event, needsWriting: !isSame || name != names[0], target: names[0])
      case .unusable(let problem, let bytes):
        if let copy, problem.isSound, try problem.label != "newer" || !canUse(copy) {
          log.error("\(disk.path)/\(name) cannot be used, and is left as it is: \(problem.reason)")
          if let bytes { chores.append(.keepNumberedCopy(bytes, stem: "\(name).\(problem.label)")) }
          return Found(event: .lost, needsWriting: false, target: names[0], isBeside: true)
        }
        log.error("\(disk.path)/\(name) cannot be used, and is kept aside as .\(problem.label)-N: \(problem.reason)")
        chores.append(.setAside(name, label: problem.label))
        hasSkipped = true
      }
    }
    return Found(event: hasSkipped ? .lost : .fresh, needsWriting: hasSkipped, target: names[0])
  }

  private func canUse(_ name: String) throws -> Bool {
    if case .value = try read(name) { true } else { false }
  }

  private func read(_ name: String) throws -> Reading {
    let bytes: [UInt8]?
    do {
      bytes = try disk.read(name)
    } catch {
      // Going on without the file would put older data, or the seed, in the place of good data.
      guard error.kind != .passing else {
        throw Fault(.other, "cannot read \(disk.path)/\(name): \(error); it is left as it is, so start again")
      }
      return .unusable(.init(reason: "\(error)", label: error.kind == .forbidden ? "forbidden" : "damaged"), bytes: nil)
    }
    guard let bytes else { return .missing }
    do { return try use(StateRecord(bytes), from: name) } catch { return .unusable(error, bytes: bytes) }
  }

  private func use(_ record: StateRecord, from name: String) throws(StateRecord.Unusable) -> Reading {
    guard record.version <= version else {
      throw StateRecord.Unusable(reason: "it has version \(record.version), and this app \(version)", label: "newer")
    }
    do {
      let (value, isMigrated) = try decode(record)
      let json = try? JSON(encoding: value)
      if let json, !isMigrated { nameDifferences(from: record.value, to: json, in: name) }
      return .value(value, record, isSame: record.version == version && json == record.value)
    } catch {
      let fix = record.version == version ? "raise 'version' and give 'migrate'" : "handle it in 'migrate'"
      throw StateRecord.Unusable(reason: "its version \(record.version) does not fit: \(error); \(fix)", label: "unfit")
    }
  }

  /// A slip in a key that was edited by hand would otherwise look like a field that is new.
  private func nameDifferences(from stored: JSON, to read: JSON, in name: String) {
    func warn(of changes: [JSON.Change], _ fate: String) {
      guard !changes.isEmpty else { return }
      let keys = changes.prefix(10).map { JSON.title(of: $0.path).quoted } + (changes.count > 10 ? ["and more"] : [])
      log.warning("\(disk.path)/\(name) \(fate): \(keys.joined(separator: ", "))")
    }
    let changes = stored.changes(to: read)
    warn(of: changes.filter { $0.value == nil && stored.value(at: $0.path) != .null }, "has keys that the app drops")
    warn(of: read.changes(to: stored).filter { $0.value == nil }, "lacks keys, which take the seed's values")
  }
}
