import SprocketCore

/// A driver with a fixed list of events, all ready from the start.
struct Burst<Event>: Driver {
  var events: ArraySlice<Event>

  init(_ events: some Sequence<Event>) { self.events = ArraySlice(events) }

  mutating func nextEvent(_ context: DriverContext) -> Event? { events.popFirst() }
}

/// A driver that never runs out.
struct Flood: Driver {
  let pulled: Box<Int>

  func nextEvent(_ context: DriverContext) -> Int? {
    pulled.value += 1
    return pulled.value
  }
}

/// A driver that notes each model it is shown.
struct Witness<Model>: Driver {
  let note: (Model) -> Void

  func render(_ model: Model, _ context: DriverContext) { note(model) }
}

/// A driver that emits each model it is shown.
struct Echo<Value>: Driver {
  var pending: [Value] = []

  mutating func render(_ model: Value, _ context: DriverContext) {
    pending.append(model)
    context.markReady()
  }

  mutating func nextEvent(_ context: DriverContext) -> Value? { pending.isEmpty ? nil : pending.removeFirst() }
}
