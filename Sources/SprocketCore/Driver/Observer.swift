/// A driver that calls a function with each model, in order, on the loop's thread. The function must not block.
///
/// ```swift
/// Wire(Observer { print($0) }, model: \.count)
/// ```
public struct Observer<Model>: Driver {
  private let observe: (Model) -> Void

  /// Makes the driver.
  public init(_ observe: @escaping (Model) -> Void) {
    self.observe = observe
  }

  public func render(_ model: Model, _ context: DriverContext) {
    observe(model)
  }
}
