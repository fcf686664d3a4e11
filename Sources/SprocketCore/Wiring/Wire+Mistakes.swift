// Everyday mistakes, as initialisers that cannot be used. The compiler looks at these only when nothing else fits, and
// then prints their message in place of its own guess, which for these is wrong or is on another line.
extension Wire {
  // MARK: Another driver's event

  @available(
    *, unavailable, message: "'event:' takes another driver's events; give a case that holds this driver's Event"
  )
  public init<D: Driver, Other>(_ driver: D, event: (Other) -> Event) { fatalError() }

  @available(
    *, unavailable, message: "'event:' takes another driver's events; give a case that holds this driver's Event"
  )
  public init<D: Driver, Other>(_ driver: D, model: (Frame) -> D.Model, event: (Other) -> Event) { fatalError() }

  @available(
    *, unavailable, message: "'event:' takes another driver's events; give a case that holds this driver's Event"
  )
  public init<D: Driver, Other>(
    _ driver: D, model: (Frame) -> D.Model, changed: (D.Model, D.Model) -> Bool, event: (Other) -> Event
  ) { fatalError() }

  @available(
    *, unavailable, message: "'event:' takes another driver's events; give a case that holds this driver's Event"
  )
  public init<D: Driver, Other>(_ driver: D, models: KeyPath<Frame, [D.Model]>, at: Int, event: (Other) -> Event) {
    fatalError()
  }

  @available(
    *, unavailable, message: "'event:' takes another driver's events; give a case that holds this driver's Event"
  )
  public init<D: Driver, Other>(_ driver: D, activities: D.Model.Type, event: (Other) -> Event) { fatalError() }

  // MARK: A closure with no parameter

  @available(
    *, unavailable, message: "the closure gets the driver's event; write '{ _ in .name }', or 'event: .name' alone"
  )
  public init<D: Driver>(_ driver: D, event: () -> Event) { fatalError() }

  @available(
    *, unavailable, message: "the closure gets the driver's event; write '{ _ in .name }', or 'event: .name' alone"
  )
  public init<D: Driver>(_ driver: D, model: (Frame) -> D.Model, event: () -> Event) { fatalError() }

  // MARK: A model that cannot be compared

  @available(
    *, unavailable, message: "the model is not Equatable; make it so, or give 'changed:' to say when it has changed"
  )
  public init<D: Driver>(_ driver: D, model: (Frame) -> D.Model, event: ((D.Event) -> Event)? = nil) { fatalError() }

  @available(
    *, unavailable, message: "the model is not Equatable; make it so, or give 'changed:' to say when it has changed"
  )
  public init<D: Driver>(_ driver: D, model: (Frame) -> D.Model, event: Event) { fatalError() }

  // MARK: A name with no driver

  @available(
    *, unavailable, message: "a wire needs a driver round the name, as in Wire(Output(\"lamp\"), model: \\.isLit)"
  )
  public init<Model>(_ name: String, model: (Frame) -> Model) { fatalError() }

  @available(
    *, unavailable, message: "a wire needs a driver round the name, as in Wire(Button(\"up\"), event: Event.up)"
  )
  public init<Other>(_ name: String, event: (Other) -> Event) { fatalError() }
}
