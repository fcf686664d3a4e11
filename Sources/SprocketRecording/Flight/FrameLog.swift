import SprocketCore
import SprocketJSON
import SprocketLinux
import Synchronization

/// The few frames that a flight recording keeps. The loop hands over a copy, and another thread writes it as JSON, to
/// one file for each part of the journal.
final class FrameLog: Opaque, Sendable {
  private struct State {
    var file: File?
    var part: Int = -1
    /// The frame that the next changes count from, and the last part that has a whole one.
    var last: JSON?
    var partOfWhole: Int = 0
    var frameBytes: Int = 0
    var changeBytes: Int = 0
    /// After a failure, no frame is tried until the next part.
    var hasFailed: Bool = false
  }

  /// Every part starts with the whole of a frame up to this size. A larger one is kept whole in two parts of the eight.
  private static let smallFrameBytes: Int = 128 << 10
  private static let frameBytesLimit: Int = 32 << 20
  /// Below what a line may hold, which leaves room for the rest of a snapshot.
  private static let frameValueLimit: Int = 4_000_000
  private static let changeBytesPerPart: Int = 256 << 10
  /// A waiting frame keeps its arrays alive, so only this much JSON's worth may wait.
  private static let waitingBytes: Int = 1 << 20

  private let folder: FlightFolder
  private let log: Log
  private let worker: Worker = Worker()
  private let state: Locked<State> = Locked(State())
  private let waiting: Atomic<Int> = Atomic(0)
  private let waitingLimit: Atomic<Int> = Atomic(1)
  /// The last part that has no more room for frames which only check a replay, and the last with none for any.
  private let busyPart: Atomic<Int> = Atomic(-1)
  private let fullPart: Atomic<Int> = Atomic(-1)
  private let hasComplained: Atomic<Bool> = Atomic(false)

  init(in folder: FlightFolder, log: Log) throws {
    (self.folder, self.log) = (folder, log)
    try worker.start()
  }

  var isKeepingUp: Bool { waiting.load(ordering: .relaxed) < waitingLimit.load(ordering: .relaxed) }

  func hasRoomToSpare(in part: Int) -> Bool { busyPart.load(ordering: .relaxed) != part }
  func isFull(_ part: Int) -> Bool { fullPart.load(ordering: .relaxed) == part }

  func add(_ frame: any Sendable, after number: Int, in part: Int) {
    waiting.add(1, ordering: .relaxed)
    worker.perform { [self] in
      write(frame, after: number, in: part)
      waiting.subtract(1, ordering: .relaxed)
    }
  }

  /// Waits a moment for the frames that have been added.
  func finish() {
    _ = worker.finish(withinSeconds: 1)
  }

  /// The same as `add`, on this thread.
  func write(_ frame: any Sendable, after number: Int, in part: Int) {
    state.withLock { state in
      do {
        if part != state.part { try open(part, &state) }
        guard !state.hasFailed, let frame = frame as? any Encodable else { return }
        try write(JSON(encoding: frame), after: number, &state)
      } catch {
        state.last = nil
        // The line feed ends a line that a full file system has cut short.
        try? state.file?.write([0x0A] + JSON(["problem": .string("\(error)")]).utf8 + [0x0A])
        state.hasFailed = true
        if !hasComplained.exchange(true, ordering: .relaxed) {
          log.warning("the flight recorder cannot keep the frame, which a replay starts from: \(error)")
        }
      }
      waitingLimit.store(min(max(Self.waitingBytes / (state.frameBytes + 1), 1), 256), ordering: .relaxed)
      if state.changeBytes > Self.changeBytesPerPart / 4 || state.frameBytes > Self.smallFrameBytes {
        busyPart.store(part, ordering: .relaxed)
      }
    }
  }

  private func open(_ part: Int, _ state: inout State) throws {
    for old in max(state.part - Journal.partCount + 1, 0)..<state.part + 1 where old <= part - Journal.partCount {
      Paths.remove(folder.frames(ofPart: old))
    }
    if state.frameBytes <= Self.smallFrameBytes || part - state.partOfWhole >= Journal.partCount / 2 {
      state.last = nil
    }
    (state.part, state.changeBytes, state.hasFailed, state.file) = (part, 0, false, nil)
    state.file = try File(replacing: folder.frames(ofPart: part))
  }

  private func write(_ frame: JSON, after number: Int, _ state: inout State) throws {
    guard let last = state.last else {
      let line = JSON(["n": JSON(number), "frame": frame]).utf8 + [0x0A]
      state.frameBytes = line.count
      guard line.count <= Self.frameBytesLimit, frame.valueCount <= Self.frameValueLimit else {
        throw JSONError(
          "the frame has \(frame.valueCount) values in \(line.count >> 20) MiB of JSON, and the limit is 4 million in "
            + "\(Self.frameBytesLimit >> 20) MiB; leave its bulk out of its CodingKeys")
      }
      try state.file?.write(line)
      (state.last, state.partOfWhole) = (frame, state.part)
      return
    }
    let line = JSON(["n": JSON(number), "changes": .array(last.changes(to: frame).map(\.json))]).utf8 + [0x0A]
    // A frame that has grown must not wait in as many copies as a small one may.
    state.frameBytes = max(state.frameBytes, line.count)
    guard line.count <= Self.changeBytesPerPart - state.changeBytes else {
      // A replay reports the steps that it cannot check for want of this frame. The next may fit in a new part.
      if state.changeBytes > 0 { fullPart.store(state.part, ordering: .relaxed) }
      return
    }
    try state.file?.write(line)
    state.last = frame
    state.changeBytes += line.count
    if state.changeBytes > Self.changeBytesPerPart * 7 / 8 { fullPart.store(state.part, ordering: .relaxed) }
  }
}
