import SprocketCore

/// Looks for a port's device until it opens. It listens to udev, and also retries on a timer, because udev is silent
/// in a container and a new device may not have its permissions yet.
final class PortFinder: Driver {
  private static let firstRetry: Duration = .milliseconds(25)
  private static let longestRetry: Duration = .seconds(1)

  private let spec: PortSpec
  private let hardware: any SerialHardware
  private let news: PortNews
  private var context: DriverContext?
  /// Only while the device is away, so that other devices cannot wake an idle app.
  private var monitor: (any DeviceMonitor)?
  private var retry: Duration = firstRetry
  private var foundAt: Instant?
  /// What went wrong last time. Only a change is reported.
  private var lastError: PortError?

  /// Takes the device once it is open.
  var found: ((any SerialDevice, _ path: String) throws -> Void)?

  init(spec: PortSpec, hardware: any SerialHardware, news: PortNews) {
    self.spec = spec
    self.hardware = hardware
    self.news = news
  }

  func start(_ context: DriverContext) throws {
    self.context = context
    try look(context)
  }

  /// Starts looking again, after the device has gone.
  func resume() throws {
    guard let context else { return }
    // A device that hangs up as soon as it is opened keeps backing off.
    if let foundAt, context.now - foundAt >= Self.longestRetry { retry = Self.firstRetry }
    lastError = .absent
    try wait(context)
  }

  func wake(deadline id: Int, _ context: DriverContext) throws {
    try look(context)
  }

  func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) throws {
    monitor?.drain()
    retry = Self.firstRetry
    try look(context)
  }

  func stop(_ context: DriverContext) {
    stopWaiting(context)
    found = nil
  }

  private func look(_ context: DriverContext) throws {
    let (path, device): (String, any SerialDevice)
    do {
      path = try hardware.locate(spec.device)
      device = try hardware.open(path, spec)
    } catch {
      report(error)
      return try wait(context)
    }
    stopWaiting(context)
    (foundAt, lastError) = (context.now, nil)
    try found?(device, path)
  }

  private func report(_ error: PortError) {
    guard error != lastError else { return }
    switch error {
    case .absent:
      news.log(.warning, "waiting for \(spec.device), which is not there")
      news.post(.absent)
    case .refused(let reason):
      news.log(.error, reason)
      news.post(.unavailable)
    }
    lastError = error
  }

  /// A device that appears before the monitor is listening is caught by the retry that follows.
  private func wait(_ context: DriverContext) throws {
    if monitor == nil, let monitor = hardware.monitor() {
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
