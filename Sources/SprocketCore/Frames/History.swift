/// Keeps earlier frames for the reducer beside it in the wiring, which reads them with `context.history(of:)`.
///
/// Frames are kept with their outboxes empty, in storage that is allocated once.
public struct History<Frame, Event>: Wiring {
  private let wire: Wire<Frame, Event>

  public var wires: WireGroup<Frame, Event> { return wire.wires }

  /// Keeps the last `depth` frames before the current one.
  /// - Parameter changed: Whether a frame differs enough from the last that was kept to be kept too. By default the
  ///   frame after every event is.
  public init(depth: Int, changed: @escaping (_ kept: Frame, _ new: Frame) -> Bool = { _, _ in true }) {
    let depth = max(depth, 0)
    var blueprint = Wire<Frame, Event>(Keeper(depth: depth)) { keeper, frame, _, _ in
      keeper.frames?.add(frame, if: changed)
    }.blueprint
    blueprint.historyDepth = depth + 1
    wire = Wire(blueprint: blueprint)
  }

  private struct Keeper: Driver {
    let depth: Int
    var frames: FrameRing<Frame>?

    mutating func start(_ context: DriverContext) {
      let frames = FrameRing<Frame>(capacity: depth + 1)
      context.wire.loop.outlet.histories.append((context.wire.scopes.first, frames))
      self.frames = frames
    }
  }
}

/// Earlier frames, newest first: index 0 is the one before the current frame. Read them only during the reduction.
public struct PastFrames<Frame>: RandomAccessCollection {
  let ring: FrameRing<Frame>

  public var startIndex: Int { 0 }
  public var endIndex: Int { Swift.max(ring.count - 1, 0) }

  public subscript(index: Int) -> Frame {
    precondition(indices.contains(index), "the history does not go back that far")
    return ring[age: index + 1]
  }
}

/// The current frame and those before it.
final class FrameRing<Frame> {
  private let capacity: Int
  private var frames: [Frame] = []
  private var newest: Int = -1

  init(capacity: Int) {
    self.capacity = capacity
    frames.reserveCapacity(capacity)
  }

  var count: Int { frames.count }

  subscript(age age: Int) -> Frame { frames[(newest - age + capacity) % capacity] }

  func add(_ frame: Frame, if changed: (Frame, Frame) -> Bool) {
    guard frames.isEmpty || changed(frames[newest], frame) else { return }
    newest = (newest + 1) % capacity
    if frames.count < capacity { frames.append(frame) } else { frames[newest] = frame }
  }
}
