/// A running driver, and what is kept of the model that it last rendered.
@usableFromInline final class DriverBox<D: Driver, Kept> {
  // The loop never re-enters a driver, so the run-time check of exclusive access would only cost time.
  @usableFromInline @exclusivity(unchecked) var driver: D
  @usableFromInline @exclusivity(unchecked) var rendered: Kept?
  @usableFromInline let stub: Stub?

  @inlinable init(_ driver: D, stub: Stub?) {
    self.driver = driver
    self.stub = stub
  }

  /// Lends the box of a wire, which must be of this type.
  @inlinable @inline(__always)
  static func with<Result>(_ context: DriverContext, _ body: (DriverBox) throws -> Result) rethrows -> Result {
    assert(Unmanaged<AnyObject>.fromOpaque(context.wire.box).takeUnretainedValue() is DriverBox, "wrong type of driver")
    assert(context.wire.setInUse(true), "a driver was re-entered")
    defer { assert(context.wire.setInUse(false)) }
    return try Unmanaged<DriverBox>.fromOpaque(context.wire.box)._withUnsafeGuaranteedRef(body)
  }

  @inlinable @inline(__always) func render(_ model: D.Model, _ context: DriverContext) throws {
    if stub == nil { try driver.render(model, context) } else { note(model) }
  }

  @inlinable @inline(never) func note(_ model: D.Model) {
    stub?.note(model)
  }

  @inlinable func stimulate(_ stimulus: Stimulus, _ context: DriverContext) throws {
    if let stub { return stub.stimulate(stimulus, context, eventType: D.Event.self) }
    switch stimulus {
    case .start: try driver.start(context)
    case .edge(let edge): try driver.wake(edge: edge, context)
    case .deadline(let id): try driver.wake(deadline: id, context)
    case .descriptor(let descriptor, let readiness): try driver.wake(descriptor: descriptor, readiness, context)
    case .notice(let notice): try driver.wake(notice: notice, context)
    case .stop: driver.stop(context)
    }
  }

  @inlinable @inline(__always) static func puller<Event>(wrapping wrap: ((D.Event) -> Event)?) -> WireOperations.Pull {
    guard let wrap else {
      return { _, allowance, context in try DriverBox<D, Kept>.pull(upTo: allowance, context) { _ in } }
    }
    return { events, allowance, context in
      var writer: EventRing.Writer<Event> = EventRing.Writer(to: context.wire.ring, events: events)
      defer { context.wire.ring.tail = writer.tail }
      return try DriverBox<D, Kept>.pull(upTo: allowance, context) { writer.push(wrap($0), of: context.wire) }
    }
  }

  /// Hands up to `allowance` events to `take`, and returns how many more it could have.
  @inlinable @inline(__always)
  static func pull(upTo allowance: Int, _ context: DriverContext, take: (consuming D.Event) -> Void) throws -> Int {
    try with(context) { box in
      var remaining = allowance
      while remaining > 0 {
        context.wire.nextLane = context.wire.ownLane
        guard let event = box.stub == nil ? try box.driver.nextEvent(context) : box.stubbedEvent() else { break }
        take(event)
        remaining &-= 1
      }
      return remaining
    }
  }

  @inlinable @inline(never) func stubbedEvent() -> D.Event? {
    stub?.nextEvent()
  }
}

extension DriverBox where Kept == D.Model {
  @inlinable static func renderer<Frame>(
    of model: @escaping (Frame) -> D.Model, changed: @escaping (D.Model, D.Model) -> Bool
  ) -> WireOperations.Render {
    { frame, context in
      try DriverBox<D, Kept>.render(
        lend(&frame.assumingMemoryBound(to: Frame.self).pointee, to: model), if: changed, context)
    }
  }

  /// Renders a model unless it is the one that was last rendered.
  @inlinable @inline(__always)
  static func render(_ model: D.Model, if changed: (D.Model, D.Model) -> Bool, _ context: DriverContext) throws {
    try with(context) { box in
      if let rendered = box.rendered, !changed(rendered, model) { return }
      box.rendered = model
      try box.render(model, context)
    }
  }
}

extension DriverBox where Kept == D.Model, D.Model: Equatable {
  /// The same for a wire that has no stub, once its seed has been rendered. The frame is `inout` only so that it is not
  /// copied.
  @inlinable @inline(never)
  static func renderAgain<Frame>(_ frame: inout Frame, _ context: DriverContext, _ model: (Frame) -> D.Model) throws {
    let model = model(frame)
    try with(context) { box in
      guard hasChanged(box.rendered.unsafelyUnwrapped, model) else { return }
      box.rendered = model
      try box.driver.render(model, context)
    }
  }
}

extension DriverBox where D.Model: CommandModel, Kept == D.Model.Summary {
  /// The operations of a wire whose frame is the model itself.
  @inlinable @inline(__always) static func commandOperations(pull: @escaping WireOperations.Pull, isHeard: Bool)
    -> WireOperations
  {
    var operations = WireOperations(DriverBox<D, Kept>.self, pull: pull, isHeard: isHeard)
    operations.show { model, context in
      try DriverBox<D, Kept>.with(context) {
        try $0.render(commandsIn: &model.assumingMemoryBound(to: D.Model.self).pointee, context)
      }
    }
    operations.clearCommands = { $0.assumingMemoryBound(to: D.Model.self).pointee.clearCommands() }
    operations.clearsCommands = true
    return operations
  }

  // These models are `inout` only so that they are not copied. Never write to one: it may lie in a shared array.

  /// Renders a model that has commands or new levels.
  @inlinable @inline(__always) func render(commandsIn model: inout D.Model, _ context: DriverContext) throws {
    if model.hasCommands || hasNewLevels(&model) { try show(&model, context) }
  }

  /// The same for one model of an array.
  @inlinable @inline(never)
  func render(commandsIn models: inout [D.Model], at index: Int, _ context: DriverContext) throws {
    try render(commandsIn: &Lens.address(ofElement: index, in: &models).pointee, context)
  }

  @inlinable @inline(__always) func hasNewLevels(_ model: inout D.Model) -> Bool {
    guard let rendered else { return true }
    return hasChanged(rendered, model.summary)
  }

  @inlinable @inline(never) func show(_ model: inout D.Model, _ context: DriverContext) throws {
    rendered = model.summary
    if model.hasCommands { context.holdCommands() }
    if stub == nil { try driver._render(inPlace: &model, context) } else { note(inPlace: &model) }
  }

  @inlinable @inline(never) func note(inPlace model: inout D.Model) { note(model) }
}

extension DriverBox where D: RestoringDriver {
  @inlinable static var restorer: WireOperations.Render {
    { model, context in
      try DriverBox<D, Kept>.with(context) { box in
        if box.stub == nil { try box.driver.restore(&model.assumingMemoryBound(to: D.Model.self).pointee, context) }
      }
    }
  }
}
