/// The case of a parent's event that holds a child's, and the way back out of it, which Swift does not derive.
@usableFromInline struct EventCase<Event, Payload> {
  @usableFromInline let wrap: (Payload) -> Event
  @usableFromInline let candidates: CaseCandidates

  /// Nil if `Event` has no case that `wrap` could be.
  /// - Parameter child: The child's event: `Payload`, or a part of it.
  @inlinable init?(_ wrap: @escaping (Payload) -> Event, child: Any.Type) {
    let sample: () -> Event = { wrap(unsafeBitCast((), to: Payload.self)) }
    guard let candidates = CaseCandidates(holding: Payload.self, child: child, sample: sample) else { return nil }
    (self.wrap, self.candidates) = (wrap, candidates)
  }

  @inlinable func embed(_ payload: Payload) -> Event {
    let event = wrap(payload)
    // Otherwise the child would never hear its own drivers, and nothing would say so.
    if withUnsafePointer(to: event, { candidates.tag(at: $0) }) == nil { fatalError(Self.advice) }
    return event
  }

  @inlinable func extract(_ event: Event) -> Payload? {
    guard let tag = withUnsafePointer(to: event, { candidates.tag(at: $0) }) else { return nil }
    let payload = withUnsafeTemporaryAllocation(of: Event.self, capacity: 1) { copy in
      let address = copy.baseAddress.unsafelyUnwrapped
      address.initialize(to: event)
      candidates.project(at: address)
      return UnsafeMutableRawPointer(address).assumingMemoryBound(to: Payload.self).move()
    }
    // A sibling's case may hold the same type.
    return withUnsafePointer(to: wrap(payload)) { candidates.tag(at: $0) } == tag ? payload : nil
  }

  @usableFromInline static var advice: String {
    "the 'event:' of a Scope is not a plain case of \(Event.self) that holds \(String(reflecting: Payload.self)); "
      + "give such a case, or add 'matching:' to take the child's event back out"
  }
}

/// The cases of an enum that hold one type.
@usableFromInline final class CaseCandidates {
  private let layout: EnumLayout
  private let isCandidate: [Bool]

  /// - Parameter sample: Makes the case, and may be called only if its payload has a single value.
  @usableFromInline init?<Event, Payload>(holding _: Payload.Type, child: Any.Type, sample: () -> Event) {
    guard let layout = EnumLayout(Event.self) else { return nil }
    let tags = 0..<layout.caseCount
    self.layout = layout
    if EnumLayout(child)?.caseCount == 0 {
      isCandidate = tags.map { _ in false }
    } else if MemoryLayout<Payload>.size == 0 {
      let own = withUnsafePointer(to: sample()) { layout.tag(at: $0) }
      isCandidate = tags.map { $0 == own }
    } else {
      isCandidate = tags.map { layout.payload(ofTag: $0).map(EnumLayout.parts) == EnumLayout.parts(of: Payload.self) }
      guard isCandidate.contains(true) else { return nil }
    }
  }

  /// The case of the value at an address, if it is one of these.
  @usableFromInline func tag(at address: UnsafeRawPointer) -> Int? {
    let tag = layout.tag(at: address)
    return isCandidate[tag] ? tag : nil
  }

  @usableFromInline func project(at address: UnsafeMutableRawPointer) { layout.project(at: address) }
}
