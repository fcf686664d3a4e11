/// Makes a component part of a larger one. Listed in the parent's wiring, it brings the child's wires and its reducer.
///
/// ```swift
/// Scope(Zone(), frame: \.lawn, event: Event.lawn, prefix: "lawn-") { if case .lawn(let event) = $0 { event } else { nil } }
/// ```
///
/// For each event, the scopes' reducers run in the order they are listed, and then the parent's own.
public struct Scope<Frame, Event>: Wiring {
  @usableFromInline let group: WireGroup<Frame, Event>

  public var wires: WireGroup<Frame, Event> { return group }

  /// Combines a component that has the same frame and event as its parent.
  @inlinable public init(_ component: some Component<Frame, Event>) {
    self.init(component, frame: \.self, event: { $0 }, matching: { $0 })
  }

  /// Lifts a child.
  /// - Parameters:
  ///   - child: The child's reducer and wiring.
  ///   - frame: Where its frame is in the parent's.
  ///   - event: The parent's case for its events.
  ///   - prefix: What goes before the names of its pins, ports and feedbacks.
  ///   - extract: The child's event in one of the parent's, if there is one.
  @inlinable public init<Child: Component>(
    _ child: Child, frame: WritableKeyPath<Frame, Child.Frame>, event: @escaping (Child.Event) -> Event,
    prefix: String = "", matching extract: @escaping (Event) -> Child.Event?
  ) {
    group = Lift.apply(to: child, through: [Lens(frame)], prefix: prefix, embed: event, extract: extract)
  }

  /// Lifts a child for each of the first `count` elements of an array, which must always have that many.
  /// - Parameters:
  ///   - count: How many children there are.
  ///   - child: The child at an index.
  ///   - frames: Where their frames are in the parent's.
  ///   - event: The parent's case for their events, with the index.
  ///   - prefix: What goes before the names of the pins, ports and feedbacks at an index.
  ///   - extract: The index and the child's event in one of the parent's, if there is one.
  @inlinable public init<Child: Component>(
    count: Int, of child: (Int) -> Child, frames: WritableKeyPath<Frame, [Child.Frame]>,
    event: @escaping (Int, Child.Event) -> Event, prefix: (Int) -> String,
    matching extract: @escaping (Event) -> (Int, Child.Event)?
  ) {
    let groups: [WireGroup<Frame, Event>] = (0..<max(count, 0)).map { index in
      Lift.apply(
        to: child(index), through: [Lens(element: index, of: Child.Frame.self), Lens(frames)], prefix: prefix(index),
        embed: { event(index, $0) }, extract: { extract($0).flatMap { $0 == index ? $1 : nil } })
    }
    group = WireGroup(joining: groups)
  }
}

/// The identity of one scope, which keeps its history and activities apart from those of its siblings.
final class ScopeID {}
