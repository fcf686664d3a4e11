import SprocketCore

/// Decides which request has the bus next.
///
/// Writes and polls take turns. A unit that is absent is left out, but for a probe now and then. A unit that may still
/// send a late reply is asked nothing that the reply would also fit.
struct Scheduler {
  enum Job {
    case poll(Agenda.Entry)
    /// A read that only looks for an absent unit.
    case probe(block: Int)
    case write(Write)

    var isRetry: Bool {
      switch self {
      case .poll(let entry): entry.tries > 0
      case .probe: false
      case .write(let write): write.tries > 0
      }
    }
  }

  struct Write {
    let id: Int
    let request: Request
    /// A number that no other write or block has.
    let serial: Int
    var tries: Int = 0
  }

  static let writeLimit: Int = 64
  /// Absent units are tried once in this many time-outs, so together they take less than a tenth of the bus.
  private static let probeSpacing: Int = 10

  let blocks: [Block]
  private let options: Modbus.Options
  private var units: [UnitState] = Array(repeating: UnitState(), count: 256)
  private var absentUnits: [Int] = []
  private var agenda: Agenda
  private var writes: [Write] = []
  private var lastSerial: Int = 0
  private var hasJustWritten: Bool = false
  private var nextProbeAt: Instant = .zero
  /// After `next` has found nothing: when it may find something.
  private(set) var wakesAt: Instant?

  init(blocks: [Block], options: Modbus.Options) {
    self.blocks = blocks
    self.options = options
    agenda = Agenda(capacity: blocks.count)
    writes.reserveCapacity(Self.writeLimit + 1)
    absentUnits.reserveCapacity(units.count)
    for (index, block) in blocks.enumerated() {
      let old = units[Int(block.unit)].blocks
      units[Int(block.unit)].blocks = (old.isEmpty ? index : old.lowerBound)..<index + 1
    }
  }

  func request(for job: Job) -> Request {
    switch job {
    case .poll(let entry): blocks[entry.block].request
    case .probe(let block): blocks[block].request
    case .write(let write): write.request
    }
  }

  func blocks(of unit: UInt8) -> Range<Int> { units[Int(unit)].blocks }
  func isAbsent(_ unit: UInt8) -> Bool { units[Int(unit)].isAbsent }
  var isEveryPolledUnitAbsent: Bool { blocks.allSatisfy { isAbsent($0.unit) } }

  /// Starts every poll afresh, as when the port connects.
  mutating func restart(at now: Instant) {
    for unit in units.indices { (units[unit].isAbsent, units[unit].silences) = (false, 0) }
    absentUnits.removeAll(keepingCapacity: true)
    agenda.remove(blocks: blocks.indices)
    for block in blocks.indices { agenda.add(Agenda.Entry(block: block, due: now, notBefore: now)) }
  }

  /// Returns false if too many are waiting.
  mutating func add(write request: Request, id: Int) -> Bool {
    guard writes.count < Self.writeLimit else { return false }
    lastSerial -= 1
    writes.append(Write(id: id, request: request, serial: lastSerial))
    return true
  }

  /// Takes back the oldest waiting write, to one unit or to any, and returns its id.
  mutating func cancelWrite(to unit: UInt8?) -> Int? {
    writes.firstIndex { unit == nil || $0.request.unit == unit }.map { writes.remove(at: $0).id }
  }

  // MARK: Choosing

  mutating func next(at now: Instant) -> Job? {
    wakesAt = nil
    if !hasJustWritten, let job = nextWrite(at: now) { return job }
    hasJustWritten = false
    // A waiting write to an absent unit also serves as a probe, so it goes ahead of a probe that only reads.
    return (writes.isEmpty ? nextProbe(at: now) : nil) ?? nextPoll(at: now) ?? nextWrite(at: now) ?? nextProbe(at: now)
  }

  private mutating func hasCome(_ time: Instant, _ now: Instant) -> Bool {
    if time > now { wakesAt = min(wakesAt ?? time, time) }
    return time <= now
  }

  private mutating func nextWrite(at now: Instant) -> Job? {
    for index in writes.indices {
      let (unit, function) = (writes[index].request.unit, writes[index].request.function)
      // Writes to one unit keep their order, and a broadcast is a write to each.
      guard !writes[..<index].contains(where: { $0.request.unit == unit || $0.request.unit == 0 || unit == 0 }) else {
        continue
      }
      let clearsAt = units[Int(unit)].clearsAt(function: function, job: writes[index].serial)
      guard hasCome(units[Int(unit)].isAbsent ? max(clearsAt, nextProbeAt) : clearsAt, now) else { continue }
      hasJustWritten = true
      return .write(writes.remove(at: index))
    }
    return nil
  }

  private mutating func nextPoll(at now: Instant) -> Job? {
    while var entry = agenda.first, hasCome(entry.notBefore, now) {
      agenda.removeFirst()
      entry.notBefore = clearsAt(block: entry.block, isRetry: entry.tries > 0)
      if entry.notBefore <= now { return .poll(entry) }
      agenda.add(entry)
    }
    return nil
  }

  private mutating func nextProbe(at now: Instant) -> Job? {
    for unit in absentUnits where !units[unit].blocks.isEmpty {
      // Probe each block in turn, because a unit may ignore requests for some addresses only.
      let block = units[unit].blocks.lowerBound + units[unit].probes % units[unit].blocks.count
      if hasCome(max(nextProbeAt, units[unit].nextProbeAt, clearsAt(block: block, isRetry: false)), now) {
        return .probe(block: block)
      }
    }
    return nil
  }

  /// A late reply to the same block holds the right registers. But a block that is never answered must not keep the
  /// unit's others waiting for ever, so it takes its turn with them once its tries are used up.
  private func clearsAt(block: Int, isRetry: Bool) -> Instant {
    let unit = Int(blocks[block].unit)
    let mayRepeat = isRetry || units[unit].blocks.count == 1
    return units[unit].clearsAt(function: blocks[block].table.rawValue, job: mayRepeat ? block : .max)
  }

  // MARK: Ending

  /// Notes that a try went unanswered, and that its reply might come until `end`.
  mutating func doubt(_ job: Job, until end: Instant) {
    let request = request(for: job)
    let identity: Int =
      switch job {
      case .poll(let entry): entry.block
      case .probe(let block): block
      case .write(let write): write.serial
      }
    units[Int(request.unit)].doubt(function: request.function, job: identity, until: end)
  }

  /// Puts a job back, if it has a try left. Whatever else is due goes first.
  mutating func retry(_ job: Job, at now: Instant) -> Bool {
    switch job {
    case .poll(var entry) where entry.tries < options.retries:
      (entry.tries, entry.notBefore) = (entry.tries + 1, now)
      agenda.add(entry)
    case .write(var write) where write.tries < options.retries && !units[Int(write.request.unit)].isAbsent:
      write.tries += 1
      writes.insert(write, at: 0)
    default: return false
    }
    return true
  }

  /// Schedules a poll's next reading. Readings that the bus had no time for are left out.
  mutating func repeatPoll(_ entry: Agenda.Entry, at now: Instant) {
    let due = max(entry.due + blocks[entry.block].interval, now)
    agenda.add(Agenda.Entry(block: entry.block, due: due, notBefore: due))
  }

  /// Returns whether the unit was absent until now.
  mutating func noteAnswer(from address: UInt8, at now: Instant) -> Bool {
    let unit = Int(address)
    units[unit].silences = 0
    guard units[unit].isAbsent else { return false }
    units[unit].isAbsent = false
    absentUnits.removeAll { $0 == unit }
    for block in units[unit].blocks { agenda.add(Agenda.Entry(block: block, due: now, notBefore: now)) }
    return true
  }

  /// Notes a request that has used up its tries. Returns whether the unit is absent now, and was not before.
  mutating func noteSilence(from address: UInt8, at now: Instant) -> Bool {
    let unit = Int(address)
    let (wasAbsent, own) = (units[unit].isAbsent, units[unit].blocks)
    units[unit].silences += 1
    guard wasAbsent || units[unit].silences >= min(own.count, 2) else { return false }
    nextProbeAt = now + options.timeout * Self.probeSpacing
    units[unit].nextProbeAt = now + (blocks[own].lazy.map { $0.interval }.min() ?? .zero)
    units[unit].probes += 1
    units[unit].isAbsent = true
    // To the back of the line.
    absentUnits.removeAll { $0 == unit }
    absentUnits.append(unit)
    if !wasAbsent { agenda.remove(blocks: own) }
    return !wasAbsent
  }
}
