/// Joins one driver to the app: `model` picks its part of the frame, and `event` wraps what it emits.
///
/// Leave out `model` and the driver is never rendered. Leave out `event` and the app does not hear it. Where the
/// driver's events all mean one thing, give that alone: `event: .timeout`.
public struct Wire<Frame, Event>: Wiring {
  @usableFromInline package let blueprint: WireBlueprint

  @inlinable package init(blueprint: WireBlueprint) {
    self.blueprint = blueprint
  }

  public var wires: WireGroup<Frame, Event> { return WireGroup(blueprints: [blueprint]) }

  // The public initialisers are inlined into the app, where they form closures that capture nothing but the app's own.
  // The compiler folds those in, so that an unchanged wire costs one call. All else is kept out of line, or a long
  // wiring would become one huge function that is slow to compile.

  /// Wires a driver that is not rendered.
  @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, event: ((D.Event) -> Event)? = nil) {
    self.init(driver, pull: DriverBox<D, Never>.puller(wrapping: event), isHeard: event != nil)
  }

  /// Wires a driver that is rendered whenever its model differs from the one it last rendered.
  @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, model: @escaping (Frame) -> D.Model, event: ((D.Event) -> Event)? = nil)
  where D.Model: Equatable {
    self.init(driver, model: model, pull: DriverBox<D, D.Model>.puller(wrapping: event), isHeard: event != nil) {
      frame, context in
      try DriverBox<D, D.Model>.renderAgain(&frame.assumingMemoryBound(to: Frame.self).pointee, context, model)
    }
  }

  /// Wires a driver with a test of its own for whether the model has changed.
  ///
  /// `changed` gets the model that was last rendered and the new one, so small steps add up.
  @inlinable @inline(never)
  public init<D: Driver>(
    _ driver: D, model: @escaping (Frame) -> D.Model,
    changed: @escaping (_ rendered: D.Model, _ new: D.Model) -> Bool, event: ((D.Event) -> Event)? = nil
  ) {
    var operations = WireOperations(DriverBox<D, D.Model>.self, event: event)
    operations.show(DriverBox<D, D.Model>.renderer(of: model, changed: changed))
    self.init(blueprint: WireBlueprint(driver, keeping: D.Model.self, operations))
  }

  /// Wires a driver whose model holds commands. The key path is writable so that they can be cleared once rendered.
  @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, model: WritableKeyPath<Frame, D.Model>, event: ((D.Event) -> Event)? = nil)
  where D.Model: CommandModel {
    self.init(
      driver, commandsThrough: Lens(model), at: nil, pull: DriverBox<D, D.Model.Summary>.puller(wrapping: event),
      isHeard: event != nil)
  }

  /// The same, for a model that is an element of an array. A key path to the element would be followed, slowly, at
  /// every event.
  @inlinable @inline(__always)
  public init<D: Driver>(
    _ driver: D, models: WritableKeyPath<Frame, [D.Model]>, at index: Int, event: ((D.Event) -> Event)? = nil
  ) where D.Model: CommandModel {
    self.init(
      driver, commandsThrough: Lens(models), at: index, pull: DriverBox<D, D.Model.Summary>.puller(wrapping: event),
      isHeard: event != nil)
  }

  /// Wires a driver that restores its model. The key path is writable so that it can.
  @inlinable @inline(never)
  public init<D: RestoringDriver>(
    _ driver: D, model: WritableKeyPath<Frame, D.Model>, event: ((D.Event) -> Event)? = nil
  ) where D.Model: Equatable {
    var operations = WireOperations(DriverBox<D, D.Model>.self, event: event)
    operations.restore = DriverBox<D, D.Model>.restorer
    operations.restoresModel = true
    operations.show { model, context in
      try DriverBox<D, D.Model>.render(model.assumingMemoryBound(to: D.Model.self).pointee, if: hasChanged, context)
    }
    self.init(blueprint: WireBlueprint(driver, keeping: D.Model.self, operations.focused(through: Lens(model))))
  }

  /// Wires a driver that restores a model which holds commands.
  @inlinable @inline(never)
  public init<D: RestoringDriver>(
    _ driver: D, model: WritableKeyPath<Frame, D.Model>, event: ((D.Event) -> Event)? = nil
  ) where D.Model: CommandModel {
    var operations = DriverBox<D, D.Model.Summary>.commandOperations(
      pull: DriverBox<D, D.Model.Summary>.puller(wrapping: event), isHeard: event != nil)
    operations.restore = DriverBox<D, D.Model.Summary>.restorer
    operations.restoresModel = true
    self.init(blueprint: WireBlueprint(driver, keeping: D.Model.Summary.self, operations.focused(through: Lens(model))))
  }

  /// Wires a driver that is rendered once for each activity of its model's type that the reducer emits.
  public init<D: Driver>(_ driver: D, activities: D.Model.Type, event: ((D.Event) -> Event)? = nil) {
    var operations = WireOperations(DriverBox<D, Never>.self, event: event)
    operations.follow { _, _, context in
      try context.forEachActivity { activity in
        guard let model = activity.value as? D.Model else { return }
        try DriverBox<D, Never>.with(context) { try $0.render(model, context) }
      }
    }
    blueprint = WireBlueprint(driver, keeping: Never.self, operations)
  }

  /// Makes a wire that follows the loop: after the seed and after each event, it sees the frame as it will be kept.
  package init<D: Driver>(
    _ driver: D, event: ((D.Event) -> Event)? = nil,
    following follow: @escaping (inout D, Frame, Event?, DriverContext) throws -> Void
  ) {
    var operations = WireOperations(DriverBox<D, Never>.self, event: event)
    operations.follow { frame, event, context in
      try lend(&frame.assumingMemoryBound(to: Frame.self).pointee) { frame in
        try DriverBox<D, Never>.with(context) {
          try follow(&$0.driver, frame, event?.assumingMemoryBound(to: Event.self).pointee, context)
        }
      }
    }
    blueprint = WireBlueprint(driver, keeping: Never.self, operations)
  }
}

extension Wire {
  @inlinable @inline(never) init<D: Driver>(_ driver: D, pull: @escaping WireOperations.Pull, isHeard: Bool) {
    self.init(
      blueprint: WireBlueprint(
        driver, keeping: Never.self, WireOperations(DriverBox<D, Never>.self, pull: pull, isHeard: isHeard)))
  }

  @inlinable @inline(never) init<D: Driver>(
    _ driver: D, model: @escaping (Frame) -> D.Model, pull: @escaping WireOperations.Pull, isHeard: Bool,
    renderAgain: @escaping WireOperations.Render
  ) where D.Model: Equatable {
    var operations = WireOperations(DriverBox<D, D.Model>.self, pull: pull, isHeard: isHeard)
    operations.show(DriverBox<D, D.Model>.renderer(of: model, changed: hasChanged))
    operations.renderAgain = renderAgain
    self.init(blueprint: WireBlueprint(driver, keeping: D.Model.self, operations))
  }

  /// With an index, the lens leads to an array of models.
  @inlinable @inline(never) init<D: Driver>(
    _ driver: D, commandsThrough lens: Lens, at index: Int?, pull: @escaping WireOperations.Pull, isHeard: Bool
  ) where D.Model: CommandModel {
    typealias Box = DriverBox<D, D.Model.Summary>
    var operations: WireOperations = Box.commandOperations(pull: pull, isHeard: isHeard)
    if let index {
      operations = operations.focused(through: Lens(element: index, of: D.Model.self))
      operations.show { models, context in
        try Box.with(context) {
          try $0.render(commandsIn: &models.assumingMemoryBound(to: [D.Model].self).pointee, at: index, context)
        }
      }
    }
    self.init(blueprint: WireBlueprint(driver, keeping: D.Model.Summary.self, operations.focused(through: lens)))
  }
}
