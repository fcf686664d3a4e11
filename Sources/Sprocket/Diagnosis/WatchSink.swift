import SprocketLinux
import SprocketRecording

/// A recording on its way to a monitor. One that does not keep up misses a stretch, and begins again at a snapshot.
final class WatchSink: RecordingSink {
  private struct State {
    var queued: [UInt8] = []
    var isOpen: Bool = false
    var isClosed: Bool = false
  }

  private static let capacity: Int = 4 << 20

  private let state: Locked<State> = Locked(State())
  private let bell: Semaphore = Semaphore()
  private let finished: Semaphore = Semaphore()

  var wantsOpening: Bool { state.withLock { !$0.isOpen && $0.queued.isEmpty } }

  func open(with lines: [UInt8]) throws {
    state.withLock { $0.isOpen = true }
    _ = try append(lines)
  }

  func append(_ lines: [UInt8]) throws -> Bool {
    let (isOpen, isClosed) = state.withLock { state in
      if state.queued.count > Self.capacity { state.isOpen = false }
      if state.isOpen { state.queued += lines }
      return (state.isOpen, state.isClosed)
    }
    guard !isClosed else { throw CancellationError() }
    bell.signal()
    return isOpen
  }

  /// Sends the lines until the client or the app has gone.
  func pump(to client: UnixSocket) {
    defer { finished.signal() }
    // The client says nothing more, so a read ends only when it has gone. An idle app would not otherwise notice.
    try? startThread { [self] in
      while (try? client.read())?.isEmpty != true, state.withLock({ !$0.isClosed }) {}
      close()
    }
    while true {
      bell.wait()
      let (lines, isClosed) = state.withLock { state in
        defer { state.queued = [] }
        return (state.queued, state.isClosed)
      }
      if (try? client.write(lines)) == nil || isClosed { break }
    }
    close()
    client.shutDown()
  }

  func finish() {
    close()
    finished.wait(for: .milliseconds(100))
  }

  private func close() {
    state.withLock { $0.isClosed = true }
    bell.signal()
  }
}
