/// Keeps earlier frames for the reducer beside it in the wiring, which reads them with `context.history(of:)`.
///
/// Frames are kept with their outboxes empty, in storage that is allocated once.
public struct History<Frame: Sendable, Event>: Wiring {
  @usableFromInline let wire: Wire<Frame, Event>

  public var wires: WireGroup<Frame, Event> { return wire.wires }

  /// Keeps the last `depth` frames before the current one, and at most 1,048,576.
  /// - Parameter changed: Whether a frame differs enough from the last that was kept to be kept too. By default the
  ///   frame after every event is.
  @inlinable public init(depth: Int, changed: @escaping (_ kept: Frame, _ new: Frame) -> Bool = { _, _ in true }) {
    wire = Wire(
      blueprint: FrameRing.keeper(of: ErasedType(Frame.self), depth: depth) { kept, new in
        changed(kept.assumingMemoryBound(to: Frame.self).pointee, new.assumingMemoryBound(to: Frame.self).pointee)
      })
  }
}

/// Earlier frames, newest first: index 0 is the one before the current frame. Read them only during the reduction.
public struct PastFrames<Frame>: RandomAccessCollection {
  @usableFromInline let ring: FrameRing

  @inlinable init(ring: FrameRing) {
    self.ring = ring
  }

  @inlinable public var startIndex: Int { 0 }
  @inlinable public var endIndex: Int { Swift.max(ring.count - 1, 0) }

  @inlinable public subscript(index: Int) -> Frame {
    guard indices.contains(index) else { fatalError("the history does not go back that far") }
    return ring.address(atAge: index + 1).assumingMemoryBound(to: Frame.self).pointee
  }
}
