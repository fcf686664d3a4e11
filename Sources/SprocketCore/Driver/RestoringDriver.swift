/// A driver that remembers its model from an earlier run, and puts it back in the seed frame.
public protocol RestoringDriver<Model, Event>: Driver {
  /// Changes the seed's model. It runs once, after every driver has started and before any is rendered.
  mutating func restore(_ model: inout Model, _ context: DriverContext) throws
}
