/// The driver behind a feedback. It owns the effects' tasks, and takes what they send through an inbox.
final class EffectRunner<Input: Sendable, Event: Sendable>: Driver {
  private enum Message: Sendable {
    case event(Event)
    /// The last event comes with the news of the end, so that it cannot find its own effect still running.
    case finished(Result<Event?, any Error>)
  }

  private let name: String
  private let strategy: Strategy
  private let recover: (@Sendable (any Error) -> Event)?
  private let effect: @Sendable (Input, Send<Event>) async throws -> Event?
  private let inbox: Inbox<(run: Int, message: Message)> = Inbox(capacity: 64)
  private var sleepers: Sleepers?

  /// By a number that is never reused, so that what a cancelled effect still sends is recognised. A key is a lane.
  private var runs: [Int: (key: Int, task: Task<Void, Never>)] = [:]
  private var runsStarted: Int = 0
  private var refusals: Int = 0

  init(
    name: String, strategy: Strategy, recover: (@Sendable (any Error) -> Event)?,
    effect: @escaping @Sendable (Input, Send<Event>) async throws -> Event?
  ) {
    self.name = name
    self.strategy = strategy
    self.recover = recover
    self.effect = effect
  }

  func start(_ context: DriverContext) {
    inbox.start(context)
    sleepers = Sleepers(clock: context.wire.loop.poller.sharedClock, waker: context.waker)
  }

  func stop(_ context: DriverContext) {
    for run in runs.values { run.task.cancel() }
    runs = [:]
    inbox.close()
    sleepers?.close()
  }

  func start(_ input: Input, key: Int, _ context: DriverContext) {
    if strategy.limit == nil { cancel(key: key, context) }
    guard runs.count < strategy.limit ?? .max else {
      refusals += 1
      return context.markReady()
    }
    runsStarted += 1
    let task = Task.detached(executorPreference: context.wire.loop.poller.effectExecutor) {
      [run = runsStarted, inbox, effect, sleepers] in
      let send = Send<Event> { if !Task.isCancelled { await inbox.sendWhenReady((run, .event($0))) } }
      let outcome: Result<Event?, any Error>
      do {
        // One that is cancelled before it has begun should not begin.
        try Task.checkCancellation()
        outcome = .success(try await Sleepers.$current.withValue(sleepers) { try await effect(input, send) })
      } catch {
        outcome = .failure(error)
      }
      await inbox.sendWhenReady((run, .finished(outcome)))
    }
    runs[runsStarted] = (key, task)
    context.wire.runningEffects = runs.count
  }

  func cancel(key: Int, _ context: DriverContext) {
    for (number, run) in runs where run.key == key {
      run.task.cancel()
      runs[number] = nil
    }
    context.withdrawEvents(inLane: key)
    context.wire.runningEffects = runs.count
  }

  func wake(deadline id: Int, _ context: DriverContext) {
    wakeSleepers(context)
  }

  func wake(notice: Notice, _ context: DriverContext) {
    wakeSleepers(context)
  }

  private func wakeSleepers(_ context: DriverContext) {
    if let next = sleepers?.resume(dueAt: context.now) { context.setDeadline(next) } else { context.cancelDeadline() }
  }

  func nextEvent(_ context: DriverContext) -> Event? {
    // Messages that give no event count too, since a turn must be bounded.
    for _ in 0..<Loop.quota {
      if refusals > 0 {
        refusals -= 1
        if let event = report(TooManyEffects(limit: strategy.limit ?? 0), context) { return event }
        continue
      }
      guard let (number, message) = inbox.nextEvent(context) else { return nil }
      if let event = event(from: message, ofRun: number, context) { return event }
    }
    context.markReady()
    return nil
  }

  private func event(from message: Message, ofRun number: Int, _ context: DriverContext) -> Event? {
    guard let key = runs[number]?.key else { return nil }
    context.putNextEvent(inLane: key)
    switch message {
    case .event(let event):
      return event
    case .finished(let outcome):
      runs[number] = nil
      context.wire.runningEffects = runs.count
      do { return try outcome.get() } catch { return report(error, context) }
    }
  }

  private func report(_ error: any Error, _ context: DriverContext) -> Event? {
    if recover == nil { context.log.error("effect '\(context.wire.prefix)\(name)' failed: \(error)") }
    return recover?(error)
  }
}
