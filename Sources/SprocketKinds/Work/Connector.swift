/// Why a device cannot be used. It will never gain a case.
@frozen public enum DeviceError: Error, Hashable, Sendable {
  /// It is not there.
  case absent
  /// It is there but cannot be used, for this reason, which includes the fix.
  case refused(String)
}

/// Tells when devices may have come or gone.
public protocol DeviceMonitor: AnyObject {
  /// Readable when a device may have come or gone.
  var descriptor: Int32 { get }
  /// Discards what is queued. The devices are looked at afresh, so news that was lost does no harm.
  func drain()
}

/// Opens a device, and opens it again whenever it has gone, with pauses that grow from 25 ms to a second.
///
/// Opening and closing may block, so both are done on a worker. Start it with `startHelper`.
public final class Connector<Connection>: Driver {
  private struct Attempt {
    let open: () -> Result<Connection, DeviceError>
    var lastError: DeviceError?
    var result: Result<Connection, DeviceError>?

    var isNews: Bool {
      if case .failure(let error) = result { error != lastError } else { true }
    }
  }

  private static var firstRetry: Duration { .milliseconds(25) }
  private static var longestRetry: Duration { .seconds(1) }

  /// Makes a monitor that prompts a new try when devices come or go. Timed tries go on as well, because udev is silent
  /// in a container, and a new device may not have its permissions yet.
  public var makeMonitor: () -> (any DeviceMonitor)? = { nil }
  /// Whether the app's start waits for the first try. No output is on at that point, and the app begins with its device
  /// ready.
  public var triesDuringStart: Bool = false

  private let worker: DeviceWorker
  private let open: () -> Result<Connection, DeviceError>
  private var report: ((Result<Connection, DeviceError>) throws -> Void)?
  private var context: DriverContext?
  private var opening: DeviceJob<Attempt>?
  private var closing: DeviceJob<[Connection]>?
  private var unclosed: [Connection] = []
  /// Only while the device is away, so that other devices cannot wake an idle app.
  private var monitor: (any DeviceMonitor)?
  private var retry: Duration = firstRetry
  private var foundAt: Instant?
  private var lastError: DeviceError?

  /// Makes a connector.
  /// - Parameters:
  ///   - worker: Where the device is opened and closed.
  ///   - open: One try. It runs on the worker, so it must share nothing with the loop that either changes.
  ///   - report: Takes the connection, on the loop, or an error that differs from the last.
  public init(
    on worker: DeviceWorker, open: @escaping () -> Result<Connection, DeviceError>,
    report: @escaping (Result<Connection, DeviceError>) throws -> Void
  ) {
    (self.worker, self.open, self.report) = (worker, open, report)
  }

  /// Lets go of a connection on the worker, once this turn is over. Keep no other reference to it beyond that.
  public func close(_ connection: Connection) {
    unclosed.append(connection)
    context?.wakeAtEndOfTurn()
  }

  /// Starts trying again, after the device has gone.
  public func reconnect() throws {
    guard let context else { return }
    // A device that hangs up as soon as it is opened keeps backing off.
    if let foundAt, context.now - foundAt >= Self.longestRetry { retry = Self.firstRetry }
    lastError = .absent
    try wait(context)
  }

  public func start(_ context: DriverContext) throws {
    self.context = context
    opening = DeviceJob(
      Attempt(open: open), on: worker, waking: context, if: { $0.isNews }, work: { $0.result = $0.open() })
    closing = DeviceJob([], on: worker, waking: context) { $0.removeAll() }
    guard triesDuringStart else { return try tryAgain(context) }
    if try !take(open(), context) { try wait(context) }
  }

  public func wake(deadline id: Int, _ context: DriverContext) throws {
    try tryAgain(context)
  }

  public func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) throws {
    monitor?.drain()
    retry = Self.firstRetry
    try tryAgain(context)
  }

  public func wake(notice: Notice, _ context: DriverContext) throws {
    if let closing, closing.finish() || !closing.isRunning, !unclosed.isEmpty {
      swap(&closing.value, &unclosed)
      try closing.start()
    }
    try collect(context)
  }

  public func stop(_ context: DriverContext) {
    stopWaiting(context)
    (report, opening, closing, unclosed, self.context) = (nil, nil, nil, [], nil)
  }

  /// The next try is timed from this one's start, so that a failure like the last need not wake the loop.
  private func tryAgain(_ context: DriverContext) throws {
    guard try !collect(context) else { return }
    try wait(context)
    guard let opening, !opening.isRunning else { return }
    opening.value.lastError = lastError
    try opening.start()
  }

  /// Returns whether a try has ended with a connection.
  @discardableResult private func collect(_ context: DriverContext) throws -> Bool {
    guard let opening, opening.finish(), let result = opening.value.result.take() else { return false }
    return try take(result, context)
  }

  private func take(_ result: Result<Connection, DeviceError>, _ context: DriverContext) throws -> Bool {
    if case .failure(let error) = result {
      if error != lastError { try report?(result) }
      lastError = error
      return false
    }
    stopWaiting(context)
    (foundAt, lastError) = (context.now, nil)
    try report?(result)
    return true
  }

  /// A device that appears before the monitor is listening is caught by the retry that follows.
  private func wait(_ context: DriverContext) throws {
    if monitor == nil, let monitor = makeMonitor() {
      try context.watch(monitor.descriptor, for: .reading)
      self.monitor = monitor
    }
    context.setDeadline(context.now + retry)
    retry = min(retry * 2, Self.longestRetry)
  }

  private func stopWaiting(_ context: DriverContext) {
    context.cancelDeadline()
    if let monitor = monitor.take() { context.unwatch(monitor.descriptor) }
  }
}
