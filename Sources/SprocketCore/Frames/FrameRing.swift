/// The current frame and those before it, for a ``History``.
@usableFromInline final class FrameRing {
  let type: ErasedType
  @usableFromInline let stride: Int
  let scope: ObjectIdentifier?
  @usableFromInline let capacity: Int
  @usableFromInline let storage: UnsafeMutableRawPointer
  @usableFromInline @exclusivity(unchecked) var newest: Int = -1
  /// How many places hold a value, and how many of those count.
  @exclusivity(unchecked) private var initialised: Int = 0
  @usableFromInline @exclusivity(unchecked) var count: Int = 0
  /// Set whenever a reducer asks for it, which a replay needs to know.
  @exclusivity(unchecked) var wasRead: Bool = false

  private init(of type: ErasedType, capacity: Int, scope: ObjectIdentifier?) {
    self.type = type
    stride = type.stride
    self.capacity = capacity
    self.scope = scope
    storage = type.allocate(count: capacity)
  }

  deinit {
    for index in 0..<initialised { type.destroy(storage + index * type.stride) }
    storage.deallocate()
  }

  @inlinable func address(atAge age: Int) -> UnsafeMutableRawPointer {
    storage + (newest &- age &+ (newest < age ? capacity : 0)) &* stride
  }

  private func add(_ frame: UnsafeRawPointer) {
    newest = newest + 1 == capacity ? 0 : newest + 1
    if newest < initialised { type.destroy(address(atAge: 0)) } else { initialised += 1 }
    type.copy(frame, address(atAge: 0))
    count = min(count + 1, capacity)
  }

  /// A wire that makes a ring at the start, and adds each frame to it.
  @usableFromInline static func keeper(
    of type: ErasedType, depth: Int, changed: @escaping (_ kept: UnsafeRawPointer, _ new: UnsafeRawPointer) -> Bool
  ) -> WireBlueprint {
    let keeper = Keeper(type: type, capacity: min(max(depth, 0), 1 << 20) + 1)
    var operations = WireOperations(DriverBox<Keeper, Never>.self, event: nil as ((Never) -> Never)?)
    operations.follow { frame, _, context in
      guard let ring = DriverBox<Keeper, Never>.with(context, \.driver.ring) else { return }
      if ring.count == 0 || changed(ring.address(atAge: 0), frame) { ring.add(frame) }
    }
    var blueprint = WireBlueprint(keeper, keeping: Never.self, operations)
    blueprint.historyDepth = keeper.capacity
    return blueprint
  }

  private struct Keeper: Driver {
    let type: ErasedType
    let capacity: Int
    var ring: FrameRing?

    mutating func start(_ context: DriverContext) {
      let ring = FrameRing(of: type, capacity: capacity, scope: context.wire.scopes.first.map(ObjectIdentifier.init))
      context.wire.loop.outlet.histories.append(ring)
      self.ring = ring
    }
  }
}
