/// Joins one driver to the app: `model` picks its part of the frame, and `event` wraps what it emits.
///
/// Leave out `model` and the driver is never rendered. Leave out `event` and the app does not hear it.
public struct Wire<Frame, Event>: Wiring {
  @usableFromInline package let blueprint: WireBlueprint

  @inlinable package init(blueprint: WireBlueprint) {
    self.blueprint = blueprint
  }

  public var wires: WireGroup<Frame, Event> { return WireGroup(blueprints: [blueprint]) }

  /// Wires a driver that is not rendered.
  @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, event: ((D.Event) -> Event)? = nil) {
    blueprint = WireBlueprint(driver) { WireOperations(DriverBox(driver, stub: $0), event: event) }
  }

  /// Wires a driver that is rendered whenever its model differs from the one it last rendered.
  @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, model: @escaping (Frame) -> D.Model, event: ((D.Event) -> Event)? = nil)
  where D.Model: Equatable {
    self.init(driver, model: model, changed: { $0 != $1 }, event: event)
  }

  /// Wires a driver with a test of its own for whether the model has changed.
  ///
  /// `changed` gets the model that was last rendered and the new one, so small steps add up.
  @inlinable @inline(__always)
  public init<D: Driver>(
    _ driver: D, model: @escaping (Frame) -> D.Model,
    changed: @escaping (_ rendered: D.Model, _ new: D.Model) -> Bool, event: ((D.Event) -> Event)? = nil
  ) {
    precondition(!(D.Model.self is any CommandModel.Type), "give a model that holds commands as a writable key path")
    blueprint = WireBlueprint(driver) { stub in
      let box = DriverBox(driver, stub: stub)
      var operations = WireOperations(box, event: event)
      operations.hasModel = true
      operations.render = { frame, context in
        let new = lend(&frame.assumingMemoryBound(to: Frame.self).pointee, to: model)
        try box.render(new, if: changed, context)
        return false
      }
      return operations
    }
  }

  /// Wires a driver whose model holds commands. The key path is writable so that they can be cleared once rendered.
  @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, model: WritableKeyPath<Frame, D.Model>, event: ((D.Event) -> Event)? = nil)
  where D.Model: CommandModel {
    let field = Field(model)
    blueprint = WireBlueprint(driver) { stub in
      let box = DriverBox(driver, stub: stub)
      var operations = WireOperations(box, event: event)
      operations.hasModel = true
      operations.render = { frame, context in
        try field.read(in: frame) { new in
          guard new.hasCommands || new != box.rendered else { return false }
          try box.render(new, context)
          box.rendered = new
          box.rendered?.clearCommands()
          return new.hasCommands
        }
      }
      operations.clearCommands = { frame in field.modify(in: frame) { $0.clearCommands() } }
      return operations
    }
  }

  /// Wires a driver that restores its model. The key path is writable so that it can.
  public init<D: RestoringDriver>(
    _ driver: D, model: WritableKeyPath<Frame, D.Model>, event: ((D.Event) -> Event)? = nil
  ) where D.Model: Equatable {
    let field = Field(model)
    blueprint = WireBlueprint(driver) { stub in
      let box = DriverBox(driver, stub: stub)
      var operations = WireOperations(box, event: event)
      operations.hasModel = true
      operations.restore = { frame, context in
        if stub == nil { try field.modify(in: frame) { try box.driver.restore(&$0, context) } }
      }
      operations.render = { frame, context in
        try field.read(in: frame) { try box.render($0, if: !=, context) }
        return false
      }
      return operations
    }
  }

  /// Wires a driver that is rendered once for each activity of its model's type that the reducer emits.
  public init<D: Driver>(_ driver: D, activities: D.Model.Type, event: ((D.Event) -> Event)? = nil) {
    blueprint = WireBlueprint(driver) { stub in
      let box = DriverBox(driver, stub: stub)
      var operations = WireOperations(box, event: event)
      operations.follow { _, _, context in
        try context.forEachActivity { if let model = $0.value as? D.Model { try box.render(model, context) } }
      }
      return operations
    }
  }

  /// Makes a wire that follows the loop: after the seed and after each event, it sees the frame as it will be kept.
  package init<D: Driver>(
    _ driver: D, event: ((D.Event) -> Event)? = nil,
    following follow: @escaping (inout D, Frame, Event?, DriverContext) throws -> Void
  ) {
    blueprint = WireBlueprint(driver) { stub in
      let box = DriverBox(driver, stub: stub)
      var operations = WireOperations(box, event: event)
      operations.follow { frame, event, context in
        try lend(&frame.assumingMemoryBound(to: Frame.self).pointee) { frame in
          try follow(&box.driver, frame, event?.assumingMemoryBound(to: Event.self).pointee, context)
        }
      }
      return operations
    }
  }

  @available(
    *, unavailable, message: "this model holds commands: give a key path to a 'var' of the frame, such as \\.log"
  )
  public init<D: Driver>(_ driver: D, model: @escaping (Frame) -> D.Model, event: ((D.Event) -> Event)? = nil)
  where D.Model: CommandModel {
    fatalError()
  }

  @available(
    *, unavailable,
    message: "this driver restores its model: give a key path to a 'var' of the frame, such as \\.totals"
  )
  public init<D: RestoringDriver>(_ driver: D, model: @escaping (Frame) -> D.Model, event: ((D.Event) -> Event)? = nil)
  where D.Model: Equatable {
    fatalError()
  }
}
