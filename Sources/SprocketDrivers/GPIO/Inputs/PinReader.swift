import SprocketKinds

/// Turns the raw edges of one line into debounced, logical edges, and notices when some were lost.
///
/// It goes by the kernel's stamps and not by when it happens to run, so a stalled loop decides as a prompt one would.
final class PinReader {
  private let pin: Int
  private let spec: PinSpec
  private let line: (any InputLine)?
  private let probe: DeviceProbe
  /// Set if a guard depends on this pin.
  private let guarded: (line: GuardedLine, bank: OutputBank)?
  private let selection: EdgeSelection
  /// Whether the kernel reports one direction only, so that each edge counts although the level seems the same.
  private let isOneWay: Bool
  /// How long the line must be quiet before it counts as on, and as off. The second is never the shorter.
  private let quiet: (on: Int64, off: Int64)

  private let buffer: UnsafeMutableBufferPointer<RawEdge> = .allocate(capacity: 64)
  private var unread: Range<Int> = 0..<0
  private var nextSequence: UInt32 = 1
  /// Edges from before the first reading of the level are old news.
  private let openedAt: Instant
  /// The kernel holds no edge from before this time.
  private var drainedAt: Instant

  private var rawLevel: Bool = false
  private var reportedLevel: Bool = false
  /// When the line will have been quiet for the debounce period.
  private var settlesAt: Instant?
  /// When a silent queue was found full, if that has not been reported yet.
  private var overflowedAt: Instant?
  /// Set after a loss or a late read, until the level has been read again.
  private var doubtsLevel: Bool = false

  /// When a line with no interrupt is next read.
  private var pollsAt: Instant?

  /// Set by the poller, and by a read that may have left some behind.
  var isReadable: Bool = false

  init(pin: Int, _ device: Device<PinSpec>, selection: EdgeSelection, bank: OutputBank, context: DriverContext) throws {
    (self.pin, spec, probe) = (pin, device.spec, device.probe)
    guarded = bank.guards?.line(named: device.spec.name).map { ($0, bank) }
    self.selection = selection
    quiet = (spec.debounce.clampedNanoseconds, max(spec.debounce, spec.stretch).clampedNanoseconds)
    // A debouncer or a guard needs both directions, whichever the driver wants.
    isOneWay = selection != .both && quiet.off == 0 && guarded == nil && spec.poll == nil

    var options = InputOptions()
    options.bias = spec.bias
    options.queueDepth = spec.queueDepth
    if isOneWay {
      options.reportsRising = (selection == .toOn) != spec.isActiveLow
      options.reportsFalling = !options.reportsRising
    }
    if spec.poll != nil { (options.reportsRising, options.reportsFalling) = (false, false) }
    line = try bank.finder.requestInput(spec, options)
    openedAt = context.preciseNow
    drainedAt = context.now
    rawLevel = try readLevel()
    reportedLevel = rawLevel
    if line != nil, let poll = spec.poll { pollsAt = openedAt + poll }
    probe.note(isOn: rawLevel, at: openedAt)
    guarded?.line.isWatched = true
    guarded?.line.isOn = rawLevel
  }

  deinit {
    buffer.deallocate()
  }

  var descriptor: Int32? { pollsAt == nil ? line?.descriptor : nil }
  var title: String { spec.title }

  func startEdge(at time: Instant) -> Edge {
    Edge(pin: pin, isOn: reportedLevel, time: time, cause: .start)
  }

  // MARK: Reading

  /// Reads from the kernel if it may hold something from before `horizon`.
  /// - Returns: Whether that turned anything up.
  func catchUp(to horizon: Instant?, now: Instant) throws -> Bool {
    guard let line, unread.isEmpty, overflowedAt == nil else { return false }
    if let pollsAt { return try poll(dueAt: pollsAt, now: now) }
    guard isReadable || doubtsLevel || horizon.map({ drainedAt < $0 }) == true else { return false }
    let count = try naming([spec]) { try line.readEdges(into: buffer) }
    unread = 0..<count
    isReadable = count == buffer.count
    drainedAt = isReadable ? buffer[count - 1].time : now
    if let depth = line.silentQueueDepth, count >= depth { overflowedAt = buffer[count - 1].time }
    if count == 0 { try confirmLevel(now: now) }
    return !unread.isEmpty
  }

  /// Makes an edge of a change of level. The line is also read when a debounce ends, so that no glitch outlasts it.
  @inline(never) private func poll(dueAt due: Instant, now: Instant) throws -> Bool {
    guard due > now else {
      pollsAt = spec.poll.map { due + $0 > now ? due + $0 : now + $0 }
      doubtsLevel = true
      try confirmLevel(now: now)
      return true
    }
    try confirmLevel(now: now)
    return !unread.isEmpty
  }

  /// With the queue empty, checks the last edge against the line. After a loss it may not have been the last, and
  /// the kernel labels an edge by reading the line a little later, so in a burst of bounces it can be wrong.
  private func confirmLevel(now: Instant) throws {
    let isSettling = settlesAt.map { $0 <= now } == true
    guard doubtsLevel || isSettling else { return }
    doubtsLevel = false
    let level = try readLevel()
    guard level != rawLevel, !isOneWay else { return }
    buffer[0] = RawEdge(time: min(now, settlesAt ?? now), isRising: level != spec.isActiveLow, sequence: 0)
    unread = 0..<1
  }

  private func readLevel() throws -> Bool {
    guard let line else { return false }
    return try naming([spec]) { try line.isHigh() } != spec.isActiveLow
  }

  // MARK: Deciding

  /// The time of the next thing that `step` would handle.
  var nextMoment: Instant? {
    earlier(unread.isEmpty ? overflowedAt ?? pollsAt : buffer[unread.lowerBound].time, settlesAt)
  }

  /// Handles the one thing that happens at `time`, which is `nextMoment`.
  func step(at time: Instant) throws -> Edge? {
    if let index = unread.first, buffer[index].time == time { return try stepOverEdge(buffer[index]) }
    if unread.isEmpty, overflowedAt == time {
      overflowedAt = nil
      return try loss(of: nil, at: time)
    }
    settlesAt = nil
    return try report(at: time)
  }

  private func stepOverEdge(_ edge: RawEdge) throws -> Edge? {
    if edge.sequence != 0, edge.sequence != nextSequence {
      defer { nextSequence = edge.sequence }
      return try loss(of: Int(edge.sequence &- nextSequence), at: edge.time)
    }
    if edge.sequence != 0 || nextSequence == 0 { nextSequence &+= 1 }
    unread.removeFirst()
    let level = edge.isRising != spec.isActiveLow
    probe.note(isOn: level, at: edge.time)
    if isOneWay { return Edge(pin: pin, isOn: selection == .toOn, time: edge.time, cause: .change) }
    guard edge.time >= openedAt else { return nil }
    rawLevel = level
    let wait = level ? quiet.on : quiet.off
    guard wait > 0 else {
      settlesAt = nil
      return try report(at: edge.time)
    }
    let quietAt = edge.time.advanced(byNanoseconds: wait)
    settlesAt = quietAt
    // A loop this late would not read the kernel again before deciding, and so would not confirm the level.
    if quietAt <= drainedAt { doubtsLevel = true }
    return nil
  }

  private func report(at time: Instant) throws -> Edge? {
    guard rawLevel != reportedLevel else { return nil }
    reportedLevel = rawLevel
    if let guarded { try guarded.bank.noteGuardInput(guarded.line, isOn: rawLevel) }
    guard selection == .both || rawLevel == (selection == .toOn) else { return nil }
    return Edge(pin: pin, isOn: rawLevel, time: time, cause: .change)
  }

  private func loss(of count: Int?, at time: Instant) throws -> Edge {
    doubtsLevel = true
    probe.note(lostInput: count ?? 0)
    // With one direction only, the edges do not tell the level.
    if isOneWay { reportedLevel = try readLevel() }
    // The kernel counts bounces too, so its figure says nothing about a debounced pin.
    return Edge(pin: pin, isOn: reportedLevel, time: time, cause: .loss, lostCount: quiet.off == 0 ? count : nil)
  }
}

/// The earlier of two times that may each be absent.
func earlier(_ first: Instant?, _ second: Instant?) -> Instant? {
  guard let first, let second else { return first ?? second }
  return min(first, second)
}
