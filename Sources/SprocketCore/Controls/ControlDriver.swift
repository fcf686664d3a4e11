/// Joins one control to the app's ``Controls``: it renders the value there, and takes the changes that were accepted.
@usableFromInline package struct ControlDriver<Model>: Driver {
  private let show: (Model) -> ControlValue
  private var controls: Controls?
  private var index: Int = 0

  @usableFromInline package init(showing show: @escaping (Model) -> ControlValue) {
    self.show = show
  }

  @usableFromInline package mutating func start(_ context: DriverContext) {
    controls = context.controls
    index = context.controls.join(context)
  }

  @usableFromInline package func render(_ model: Model, _ context: DriverContext) {
    controls?.show(show(model), at: index)
  }

  @usableFromInline package func nextEvent(_ context: DriverContext) -> ControlValue? {
    controls?.takeChange(of: index)
  }
}
