// Each initialiser again, for a driver whose events all mean one thing: `event: .timeout` for `event: { _ in .timeout }`.
// They are disfavoured so that `event: nil` keeps its meaning where the app's event is itself optional.
extension Wire {
  /// Wires a driver that is not rendered, and sends one event for each of the driver's.
  @_disfavoredOverload @inlinable public init(_ driver: some Driver, event: Event) {
    self.init(driver, event: { _ in event })
  }

  /// Wires a driver that is rendered whenever its model changes, and sends one event for each of the driver's.
  @_disfavoredOverload @inlinable @inline(__always)
  public init<D: Driver>(_ driver: D, model: @escaping (Frame) -> D.Model, event: Event) where D.Model: Equatable {
    self.init(driver, model: model, event: { _ in event })
  }

  /// Wires a driver with its own test for a changed model, and sends one event for each of the driver's.
  @_disfavoredOverload @inlinable public init<D: Driver>(
    _ driver: D, model: @escaping (Frame) -> D.Model,
    changed: @escaping (_ rendered: D.Model, _ new: D.Model) -> Bool, event: Event
  ) {
    self.init(driver, model: model, changed: changed, event: { _ in event })
  }

  /// Wires a driver whose model holds commands, and sends one event for each of the driver's.
  @_disfavoredOverload @inlinable
  public init<D: Driver>(_ driver: D, model: WritableKeyPath<Frame, D.Model>, event: Event)
  where D.Model: CommandModel {
    self.init(driver, model: model, event: { _ in event })
  }

  /// The same, for a model that is an element of an array.
  @_disfavoredOverload @inlinable
  public init<D: Driver>(_ driver: D, models: WritableKeyPath<Frame, [D.Model]>, at index: Int, event: Event)
  where D.Model: CommandModel {
    self.init(driver, models: models, at: index, event: { _ in event })
  }

  /// Wires a driver that restores its model, and sends one event for each of the driver's.
  @_disfavoredOverload @inlinable
  public init<D: RestoringDriver>(_ driver: D, model: WritableKeyPath<Frame, D.Model>, event: Event)
  where D.Model: Equatable {
    self.init(driver, model: model, event: { _ in event })
  }

  /// The same, for a model that holds commands.
  @_disfavoredOverload @inlinable
  public init<D: RestoringDriver>(_ driver: D, model: WritableKeyPath<Frame, D.Model>, event: Event)
  where D.Model: CommandModel {
    self.init(driver, model: model, event: { _ in event })
  }

  /// Wires a driver that is rendered for each activity, and sends one event for each of the driver's.
  @_disfavoredOverload public init<D: Driver>(_ driver: D, activities: D.Model.Type, event: Event) {
    self.init(driver, activities: activities, event: { _ in event })
  }
}
