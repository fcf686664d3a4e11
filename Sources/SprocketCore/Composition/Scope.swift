/// Makes a component part of a larger one. Listed in the parent's wiring, it brings the child's wires and its reducer.
///
/// ```swift
/// Scope(Zone(), frame: \.lawn, event: Event.lawn, prefix: "lawn-")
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

  /// Lifts a child whose events are one case of the parent's.
  /// - Parameters:
  ///   - child: The child's reducer and wiring.
  ///   - frame: Where its frame is in the parent's.
  ///   - event: That case itself, such as `Event.lawn`. It must hold the child's event and nothing else.
  ///   - prefix: What goes before the names of its pins, ports and feedbacks.
  @inlinable public init<Child: Component>(
    _ child: Child, frame: WritableKeyPath<Frame, Child.Frame>, event: @escaping (Child.Event) -> Event,
    prefix: String = ""
  ) {
    guard let event = EventCase(event, child: Child.Event.self) else {
      self.init(refusing: EventCase<Event, Child.Event>.advice)
      return
    }
    self.init(child, frame: frame, event: { event.embed($0) }, prefix: prefix, matching: { event.extract($0) })
  }

  /// Lifts a child for each of the first `count` elements of an array, which must always have that many.
  /// - Parameters:
  ///   - count: How many children there are.
  ///   - child: The child at an index.
  ///   - frames: Where their frames are in the parent's.
  ///   - event: The parent's case itself, such as `Event.zone`. It must hold the index and then the child's event.
  ///   - prefix: What goes before the names of the pins, ports and feedbacks at an index.
  @inlinable public init<Child: Component>(
    count: Int, of child: (Int) -> Child, frames: WritableKeyPath<Frame, [Child.Frame]>,
    event: @escaping (Int, Child.Event) -> Event, prefix: (Int) -> String
  ) {
    guard let event = EventCase<Event, (Int, Child.Event)>({ event($0.0, $0.1) }, child: Child.Event.self) else {
      self.init(refusing: EventCase<Event, (Int, Child.Event)>.advice)
      return
    }
    self.init(
      count: count, of: child, frames: frames, event: { event.embed(($0, $1)) }, prefix: prefix,
      matching: { event.extract($0) })
  }

  @usableFromInline init(refusing mistake: String) {
    var blueprint = Wire<Frame, Event>(IdleDriver()).blueprint
    blueprint.mistake = Fault(.configuration, mistake)
    group = WireGroup(blueprints: [blueprint])
  }

  /// Lifts a child whose events are wrapped in some other way, or that also hears some of the parent's own.
  /// - Parameters:
  ///   - child: The child's reducer and wiring.
  ///   - frame: Where its frame is in the parent's.
  ///   - event: The parent's case for its events.
  ///   - prefix: What goes before the names of its pins, ports and feedbacks.
  ///   - extract: The child's event in one of the parent's, if there is one.
  @inlinable @inline(__always) public init<Child: Component>(
    _ child: Child, frame: WritableKeyPath<Frame, Child.Frame>, event: @escaping (Child.Event) -> Event,
    prefix: String = "", matching extract: @escaping (Event) -> Child.Event?
  ) {
    group = Lift.apply(to: child, through: [Lens(frame)], prefix: prefix, embed: event, extract: extract)
  }

  /// The same for each of the first `count` elements of an array.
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
