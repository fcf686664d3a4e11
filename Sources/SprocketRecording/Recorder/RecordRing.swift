import SprocketCore
import Synchronization

/// The queue from the loop to the writer: records of any size, in memory that is allocated once, with no lock.
final class RecordRing: Opaque, @unchecked Sendable {
  /// What a record is. The payload that follows it is given for each.
  enum Label {
    /// The event, if it is disclosed.
    case step(number: Int, wire: Int?, occurred: Instant, hasEvent: Bool)
    /// The frame after the last step.
    case frame
    /// The frame, after a gap or when the last step's could not be taken.
    case snapshot(number: Int)
    case gap(missedEvents: Int)
    case pin(index: Int, isOn: Bool, isChange: Bool)
    /// The bytes, if they are disclosed.
    case bytes(device: Int, count: Int, isSent: Bool)
    /// A value of that type.
    case news(device: Int, type: any CustomStringConvertible.Type)
    /// Its `ControlValue`.
    case control(index: Int, isChange: Bool)
    /// Its `WorldNumbers`.
    case world(isChange: Bool)
    /// Nothing but the rest of the storage, which was too short for the next record.
    case padding
  }

  private struct Head {
    let label: Label
    let time: Instant
    let payloadSize: Int
  }

  static let capacity: Int = 4 << 20
  /// Every record starts at a multiple of this, which holds a head and suits any payload.
  private static let grain: Int = 64

  private let storage: UnsafeMutableRawPointer = .allocate(byteCount: capacity, alignment: grain)
  /// Bytes since the start. Only the loop changes the first, and only the writer the second.
  private let written: Atomic<Int> = Atomic(0)
  private let read: Atomic<Int> = Atomic(0)

  init() {
    precondition(MemoryLayout<Head>.size <= Self.grain)
  }

  deinit {
    storage.deallocate()
  }

  /// The bytes that are waiting.
  var count: Int { written.load(ordering: .sequentiallyConsistent) &- read.load(ordering: .acquiring) }

  private static func length(withPayloadOf size: Int) -> Int { (2 &* grain &- 1 &+ size) & -grain }

  /// Adds a record, or returns false if there is no room.
  @inline(__always) func push(_ label: Label, at time: Instant, size: Int, fill: (UnsafeMutableRawPointer) -> Void)
    -> Bool
  {
    var position = written.load(ordering: .relaxed)
    let (length, rest) = (Self.length(withPayloadOf: size), Self.capacity &- position & (Self.capacity - 1))
    guard count &+ length &+ (length > rest ? rest : 0) <= Self.capacity else { return false }
    if length > rest {
      address(position).storeBytes(of: Head(label: .padding, time: time, payloadSize: rest - Self.grain), as: Head.self)
      position &+= rest
    }
    address(position).storeBytes(of: Head(label: label, time: time, payloadSize: size), as: Head.self)
    fill(address(position) + Self.grain)
    written.store(position &+ length, ordering: .sequentiallyConsistent)
    return true
  }

  /// Gives `body` the oldest record, whose payload it must destroy, or returns false if there is none.
  func pop(_ body: (Label, Instant, UnsafeMutableRawBufferPointer) -> Void) -> Bool {
    let position = read.load(ordering: .relaxed)
    guard position != written.load(ordering: .acquiring) else { return false }
    let head = address(position).load(as: Head.self)
    body(
      head.label, head.time,
      UnsafeMutableRawBufferPointer(start: address(position) + Self.grain, count: head.payloadSize))
    read.store(position &+ Self.length(withPayloadOf: head.payloadSize), ordering: .releasing)
    return true
  }

  private func address(_ position: Int) -> UnsafeMutableRawPointer { storage + position & (Self.capacity - 1) }
}
