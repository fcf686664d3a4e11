/// How hard a loop has been working.
package struct LoopStatistics: Sendable {
  /// Each doubling of the latency has this many buckets, as a power of two.
  private static var precision: Int { 2 }

  package static var ringCapacity: Int { EventRing.capacity }

  package private(set) var eventCount: Int = 0
  /// The most events that have waited in the ring at once.
  package private(set) var ringHighWater: Int = 0
  package private(set) var worstLatency: Int64 = 0
  private var buckets: [Int] = Array(repeating: 0, count: 64 << precision)

  /// Notes a batch of events, and the nanoseconds from the cause of the first until the last had been rendered.
  mutating func note(batchOf count: Int, latency: Int64) {
    eventCount &+= count
    ringHighWater = max(ringHighWater, count)
    worstLatency = max(worstLatency, latency)
    let latency = max(latency, 0)
    let shift = max(Int64.bitWidth - latency.leadingZeroBitCount - Self.precision - 1, 0)
    buckets[shift &<< Self.precision &+ Int(latency &>> shift)] &+= 1
  }

  /// The latency in nanoseconds that this share of the batches stayed within. It is up to a quarter too high.
  package func latency(atQuantile quantile: Double) -> Int64 {
    var remaining = (Double(buckets.reduce(0, +)) * quantile).rounded(.up)
    for (index, count) in buckets.enumerated() {
      remaining -= Double(count)
      guard remaining <= 0 else { continue }
      let shift = max(index >> Self.precision - 1, 0)
      return min(Int64(index - shift << Self.precision + 1) << shift &- 1, worstLatency)
    }
    return worstLatency
  }
}
