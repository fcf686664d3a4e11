import SprocketKinds

/// A chip that shows a model, such as a display. Its code is straight-line `async`, as a ``SensorPart``'s is.
///
/// A model that changes faster than the chip can follow skips to the latest. After a failure, the chip is set up again
/// and shown the latest model.
public protocol OutputPart: Part where Event == PartStatus {
  /// How the chip is reached. It is stated again here so that the compiler infers it.
  associatedtype Device
  /// What the chip shows.
  associatedtype Model

  /// The device's name. The running part is kept here too, so it must be a stored property.
  var showing: Showing<Model> { get set }

  /// Makes the chip show a model.
  mutating func show(_ model: Model, on chip: Device) async throws

  /// Throws if the chip has gone or has lost its settings. By default it does nothing.
  mutating func check(_ chip: Device) async throws
}

/// Which device an output part drives, and how often it is checked.
public struct Showing<Model> {
  fileprivate final class Latest {
    var model: Model?
    var isNew: Bool = false
  }

  fileprivate let name: String
  fileprivate let interval: Duration?
  fileprivate var running: (run: PartRun<PartStatus>, latest: Latest)?

  /// Drives the device that the wiring file calls `name`. With an `interval`, ``OutputPart/check(_:)`` runs that often.
  public init(_ name: String, checkingEvery interval: Duration? = nil) {
    self.name = name
    self.interval = interval.map { max($0, .milliseconds(1)) }
  }
}

/// News of an output part: that it has shown its first model, has failed, or works again.
public struct PartStatus: Hashable, Sendable, Codable {
  /// What is wrong, or nil when the part works.
  public let failure: PartFailure?

  /// Makes an event, for a test to send.
  public init(failure: PartFailure? = nil) {
    self.failure = failure
  }

  /// Whether the chip shows the model.
  public var isWorking: Bool { failure == nil }
}

extension OutputPart {
  public mutating func check(_ chip: Device) async throws {}

  public var claims: [Claim] { [Device.claim(showing.name, for: self)] }
  public var wireNeeds: WireNeeds { .model }

  public mutating func start(_ context: DriverContext) throws {
    let run: PartRun<PartStatus> = PartRun(name: showing.name, context) { PartStatus(failure: $0) }
    let chip: Device = try Device(showing.name, for: self, task: run.task, context)
    let (fresh, latest): (Self, Showing<Model>.Latest) = (self, Showing.Latest())
    showing.running = (run, latest)
    run.start {
      var part: Self = fresh
      try await part.setUp(chip)
      try await part.follow(latest, on: chip, run)
    }
  }

  private mutating func follow(_ latest: Showing<Model>.Latest, on chip: Device, _ run: PartRun<Event>) async throws {
    let context: DriverContext = run.task.context
    var hasReported: Bool = false
    var checkDue: Instant? = showing.interval.map { context.now + $0 }
    latest.isNew = latest.model != nil
    while true {
      let isCheckDue: Bool = checkDue.map { $0 <= context.now } ?? false
      if latest.isNew, let model = latest.model {
        latest.isNew = false
        try await show(model, on: chip)
        run.task.afterShowing?()
      } else if !isCheckDue {
        if let checkDue {
          try await run.task.wait(until: checkDue, for: .modelOrTime)
        } else {
          try await run.task.suspend(for: .modelOrTime)
        }
        continue
      }
      // Check before the first report. Otherwise a chip that always fails its check would be reported as working after
      // every retry.
      if isCheckDue || !hasReported {
        try await check(chip)
        checkDue = showing.interval.map { context.now + $0 }
      }
      if !hasReported || run.failure != nil {
        hasReported = true
        run.noteSuccess()
        try await run.emit(PartStatus())
      }
    }
  }

  public func render(_ model: Model, _ context: DriverContext) {
    guard let (run, latest) = showing.running else { return }
    (latest.model, latest.isNew) = (model, true)
    run.task.resume(from: .modelOrTime)
  }

  public func wake(deadline id: Int, _ context: DriverContext) { showing.running?.run.wake(deadline: id) }

  public func wake(notice: Notice, _ context: DriverContext) { showing.running?.run.task.wakeFromElsewhere() }

  public func nextEvent(_ context: DriverContext) throws -> PartStatus? { try showing.running?.run.nextEvent() }

  public func stop(_ context: DriverContext) { showing.running?.run.task.stop() }
}
