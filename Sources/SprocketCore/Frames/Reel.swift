/// An animation as a value: what is showing now, and what will follow at a set rate.
///
/// Keep one in the frame for one field, or make it the frame to animate all of it. It is a collection of the values
/// that are left, starting with ``current``, so it is never empty.
///
/// ```swift
/// case .open: frame.bar.play(1...8)
/// case .tick(let tick): frame.bar.advance(by: 1 + tick.missed)
/// …
/// Wire(Ticker(), model: \.bar.period, event: Event.tick)
/// Wire(OutputGroup(lamps), model: \.bar.current)
/// ```
public struct Reel<Value>: RandomAccessCollection {
  /// Advancing only moves `position`, so it copies nothing even while a history shares the array.
  @usableFromInline var values: [Value]
  @usableFromInline var position: Int = 0

  /// How long each value is shown.
  public var interval: Duration

  /// Makes a reel that is standing still at `value`.
  @inlinable public init(_ value: Value, every interval: Duration) {
    values = [value]
    self.interval = interval
  }

  @inlinable public var startIndex: Int { 0 }
  @inlinable public var endIndex: Int { values.count - position }

  @inlinable public subscript(index: Int) -> Value { values[position...][position + index] }

  /// What is showing now.
  @inlinable public var current: Value { values[position] }
  /// What will be showing when the reel has run out.
  @inlinable public var final: Value { values[values.count - 1] }
  /// Whether anything is still to come.
  @inlinable public var isPlaying: Bool { count > 1 }
  /// The model for the `Ticker` that drives the reel: its interval while it plays, and nil when it stands still.
  @inlinable public var period: Duration? { isPlaying ? interval : nil }

  /// Intercepts the reel: these values follow the current one, instead of what would have.
  @inlinable public mutating func play(_ next: some Sequence<Value>) {
    cancel()
    append(contentsOf: next)
  }

  /// Adds values after the final one.
  @inlinable public mutating func append(contentsOf next: some Sequence<Value>) {
    values.removeFirst(position)
    position = 0
    values.append(contentsOf: next)
  }

  /// Stops at the current value.
  @inlinable public mutating func cancel() {
    values.removeLast(count - 1)
  }

  /// Moves on by some values, but never past the final one.
  @inlinable public mutating func advance(by steps: Int = 1) {
    position += Swift.min(Swift.max(steps, 0), count - 1)
  }
}

extension Reel: Sendable where Value: Sendable {}

extension Reel: Equatable where Value: Equatable {
  @inlinable public static func == (left: Reel, right: Reel) -> Bool {
    left.interval == right.interval && left.count == right.count && left.elementsEqual(right)
  }
}

extension Reel: Codable where Value: Codable {
  private enum CodingKeys: CodingKey { case current, next, interval }

  public init(from decoder: any Decoder) throws {
    let container = try decoder.container(keyedBy: CodingKeys.self)
    try self.init(
      container.decode(Value.self, forKey: .current), every: container.decode(Duration.self, forKey: .interval))
    append(contentsOf: try container.decode([Value].self, forKey: .next))
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: CodingKeys.self)
    try container.encode(current, forKey: .current)
    try container.encode(Array(dropFirst()), forKey: .next)
    try container.encode(interval, forKey: .interval)
  }
}

// What has been played is no part of the value, so it is not shown or compared.
extension Reel: CustomReflectable {
  public var customMirror: Mirror {
    Mirror(
      self, children: ["current": current, "next": Array(dropFirst()), "interval": interval], displayStyle: .struct)
  }
}
