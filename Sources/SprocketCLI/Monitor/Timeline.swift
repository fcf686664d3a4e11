import Sprocket
import SprocketJSON
import SprocketLinux
import SprocketRecording

/// A recording that can be looked at anywhere, while a thread is still reading it in.
final class Timeline: Sendable {
  /// A running app's recording is kept in memory, to spare the board's card.
  private static let liveLimit: Int = 128 << 20

  let file: File
  let header: Header
  /// The time of the first snapshot, from which the page counts.
  let start: Instant
  private let firstPlots: [Series.Key]
  let index: Locked<TimelineIndex>
  /// The numbers that have been plotted lately.
  let series: Locked<[Series]> = Locked([])

  convenience init(path: String) throws {
    try self.init(file: RecordingReader.open(path), reader: RecordingReader(path: path))
  }

  convenience init(watching app: RunningApp) throws {
    let (file, source) = (try File(inMemory: "recording"), try app.watch())
    let reader = try RecordingReader(name: "the app's recording") {
      guard file.size < Self.liveLimit else {
        throw Fault(.other, "the monitor holds no more than 128 MiB; start it again")
      }
      let bytes = try source()
      try file.write(bytes)
      return bytes
    }
    try self.init(file: file, reader: reader)
  }

  private init(file: File, reader: RecordingReader) throws {
    nonisolated(unsafe) var reader = reader
    var first = try reader.next()
    if case .gap = first { first = try reader.next() }
    guard let first, case .snapshot(_, _, _, _, let values) = first else {
      throw reader.fault("a snapshot should be here")
    }
    self.file = file
    header = reader.header
    start = first.time
    firstPlots = Self.firstPlots(for: header, values)
    index = Locked(TimelineIndex(for: header))
    add(first, from: reader)
    try startThread { [self] in
      var problem: String?
      do {
        while let entry = try reader.next() { add(entry, from: reader) }
        if reader.isCut { problem = "the recording is cut off in line \(reader.lineNumber)" }
      } catch {
        problem = "\(error)"
      }
      index.withLock { ($0.isGrowing, $0.problem) = (false, problem) }
    }
  }

  private func add(_ entry: Entry, from reader: RecordingReader) {
    index.withLock { index in
      index.add(entry, at: reader.entryOffset)
      index.size = reader.offset
    }
  }

  var size: Int { index.withLock { $0.size } }

  func mark(ofRow row: Int) throws -> TimelineIndex.Mark {
    guard let mark = index.withLock({ $0.rows.indices.contains(row) ? $0.rows[row] : nil }) else {
      throw Fault(.usage, "there is no row \(row)")
    }
    return mark
  }

  /// Where the lines that belong to a row end: at the next row.
  func end(ofRow row: Int) -> Int {
    index.withLock { row + 1 < $0.rows.count ? $0.rows[row + 1].offset : $0.size }
  }

  /// Reads the entries that start within a range, for as long as `body` returns true.
  func read(_ range: Range<Int>, _ body: (Entry, _ offset: Int) throws -> Bool) throws {
    var position = range.lowerBound
    var lines = LineReader(offset: position) { [file] in
      let bytes = try file.read(upTo: min(max(position - range.lowerBound, 1024), 1 << 20), at: position)
      position += bytes.count
      return bytes
    }
    while lines.offset < range.upperBound, let line = try lines.next() {
      if let entry = try? Entry(line: line.bytes), try !body(entry, line.offset) { return }
    }
  }

  func entry(at offset: Int) throws -> Entry? {
    var found: Entry?
    try read(offset..<offset + 1) { entry, _ in
      found = entry
      return false
    }
    return found
  }

  func seconds(_ time: Instant) -> JSON { .number("\(Double(time.nanoseconds - start.nanoseconds) / 1e9)") }

  func summary(isLive: Bool, allowsControl: Bool) -> JSON {
    index.withLock { index in
      let isRunning = isLive && index.isGrowing
      let isClean = index.ending == .exit(status: 0) || (index.ending == nil && !isLive)
      let ending = index.ending?.description ?? (isLive && !isRunning ? "the app has gone without a word" : nil)
      return JSON([
        "app": .string(header.app), "isSimulated": .bool(header.isSimulated), "isRunning": .bool(isRunning),
        "allowsControl": .bool(allowsControl && isRunning), "inputs": .array(header.inputs.map(JSON.string)),
        "outputs": .array(header.outputs.map(JSON.string)), "ports": .array(header.ports.map(JSON.string)),
        "rows": JSON(index.rows.count), "events": JSON(index.eventCount), "gaps": JSON(index.gapCount),
        "plots": .array(firstPlots.map { .string($0.json.description) }), "plotLimit": JSON(Self.plotLimit),
        "size": JSON(index.size),
        "end": seconds(isRunning ? max(index.latest, .monotonic) : index.latest),
        "unixMilliseconds": JSON(header.unixMilliseconds &+ (start.nanoseconds - header.time.nanoseconds) / 1_000_000),
        "loaded": !isLive && index.isGrowing ? JSON(100 * index.size / max(file.size, 1)) : nil,
        "note": (index.problem ?? ending).map(JSON.string), "isTrouble": .bool(index.problem != nil || !isClean),
      ])
    }
  }
}
