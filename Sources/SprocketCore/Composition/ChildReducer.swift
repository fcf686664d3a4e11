/// The way from a parent's frame and event to the reducer of the child in one scope.
@usableFromInline final class ChildReducer {
  /// Has the child reduce its part of the parent's event, if there is one. It is given its own `ChildReducer` because
  /// the compiler folds the app's closures only into one that captures nothing else.
  @usableFromInline typealias Offer = (
    _ frame: UnsafeMutableRawPointer, _ event: UnsafeRawPointer, _ now: Instant, _ occurred: Instant, ReducerOutlet,
    ChildReducer
  ) -> Void

  @usableFromInline final class Box<Child> {
    @usableFromInline let child: Child

    @inlinable init(_ child: Child) {
      self.child = child
    }
  }

  let scope: ScopeID = ScopeID()
  let offer: Offer
  @usableFromInline let identity: ObjectIdentifier
  @usableFromInline let box: AnyObject
  /// Where the child's frame lies in the parent's, if its reducer can be called on that directly: the frame is stored
  /// there, and the child has no scopes of its own.
  @usableFromInline let offset: Int?
  /// Takes the parent's frame and the child's event, whatever lies between.
  private let indirect: Program.Reduce

  /// - Parameter lenses: From the child's frame outwards to the parent's.
  @inlinable @inline(never) convenience init<Child: Component>(
    _ child: Child, wiring: WireGroup<Child.Frame, Child.Event>, through lenses: [Lens], offer: @escaping Offer
  ) {
    self.init(box: Box(child), scopes: ScopeReducers(of: wiring), through: lenses, offer: offer) {
      frame, event, now, occurred, outlet in
      child.reduce(
        &frame.assumingMemoryBound(to: Child.Frame.self).pointee,
        event.assumingMemoryBound(to: Child.Event.self).pointee, Context(now: now, occurred: occurred, outlet: outlet))
    }
  }

  @usableFromInline init(
    box: AnyObject, scopes: ScopeReducers?, through lenses: [Lens], offer: @escaping Offer,
    own: @escaping Program.Reduce
  ) {
    let offsets: [Int] = lenses.compactMap(\.offset)
    self.box = box
    self.offer = offer
    identity = ObjectIdentifier(scope)
    offset = scopes == nil && offsets.count == lenses.count ? offsets.reduce(0, +) : nil
    var whole: Program.Reduce = own
    if let scopes {
      whole = { frame, event, now, occurred, outlet in
        ScopeReducers.reduce(.passUnretained(scopes), frame, event, now, occurred, outlet) {
          own(frame, event, now, occurred, outlet)
        }
      }
    }
    for lens in lenses {
      whole = { [inner = whole, offset = lens.offset, modify = lens.modify] frame, event, now, occurred, outlet in
        if let offset { return inner(frame + offset, event, now, occurred, outlet) }
        try? modify(frame) { inner($0, event, now, occurred, outlet) }
      }
    }
    indirect = whole
  }

  @inlinable @inline(__always) func reduce<Child: Component>(
    _ event: Child.Event, by _: Child.Type, in frame: UnsafeMutableRawPointer, _ context: Context
  ) {
    guard let offset, !context.outlet.isSending else { return reduceIndirectly(event, in: frame, context) }
    context.outlet.within(identity) {
      unsafeDowncast(box, to: Box<Child>.self).child
        .reduce(&(frame + offset).assumingMemoryBound(to: Child.Frame.self).pointee, event, context)
    }
  }

  @inlinable @inline(never)
  func reduceIndirectly(_ event: some Sendable, in frame: UnsafeMutableRawPointer, _ context: Context) {
    if context.outlet.isSending { note(sent: event, context) }
    withUnsafePointer(to: event) { reduce(erased: $0, in: frame, context) }
  }

  @usableFromInline func note(sent event: any Sendable, _ context: Context) {
    context.outlet.note(sent: event, to: scope)
  }

  @usableFromInline func reduce(erased event: UnsafeRawPointer, in frame: UnsafeMutableRawPointer, _ context: Context) {
    context.outlet.within(identity) { indirect(frame, event, context.now, context.occurred, context.outlet) }
  }
}
