import CGPIO
import Glibc
import SprocketKinds

final class LinuxInputLine: InputLine {
  private let request: OpaquePointer
  private let edges: UnsafeMutableBufferPointer<sprocket_gpio_edge> = .allocate(capacity: 64)
  /// The request owns it.
  let descriptor: Int32
  let silentQueueDepth: Int?

  init(request: OpaquePointer, hasEdges: Bool) throws {
    self.request = request
    descriptor = hasEdges ? sprocket_gpio_descriptor(request) : -1
    let depth = Int(sprocket_gpio_silent_queue_depth())
    silentQueueDepth = depth == 0 ? nil : depth
    if hasEdges { try systemCall { fcntl(descriptor, F_SETFL, O_NONBLOCK) }.orLineFault() }
  }

  deinit {
    sprocket_gpio_release(request)
    edges.deallocate()
  }

  func isHigh() throws -> Bool {
    try systemCall { sprocket_gpio_level(request) }.orLineFault() == 1
  }

  func readEdges(into buffer: UnsafeMutableBufferPointer<RawEdge>) throws -> Int {
    let result = systemCall {
      sprocket_gpio_read_edges(request, edges.baseAddress, UInt32(min(buffer.count, edges.count)))
    }
    if case .failure(let error) = result, error.code == EAGAIN { return 0 }
    let count = Int(try result.orLineFault())
    // Before Linux 5.7 the stamps are from the calendar clock, and would lie decades ahead.
    let now = readClock(CLOCK_MONOTONIC)
    for index in 0..<count {
      let edge = edges[index]
      buffer[index] = RawEdge(
        time: Instant(nanoseconds: min(edge.nanoseconds, now)), isRising: edge.is_rising, sequence: edge.sequence)
    }
    return count
  }
}
