/// A descriptor of a simulated device, which a driver watches as it would a real one. It is closed when this goes.
public final class SimulatedDescriptor {
  private let poller: SimulatedPoller
  private let isReady: () -> Readiness
  /// The number to watch.
  public private(set) var raw: Int32 = -1

  /// Opens a descriptor whose readiness a function gives.
  public init(on poller: SimulatedPoller, readiness: @escaping () -> Readiness) {
    self.poller = poller
    isReady = readiness
    raw = poller.open(self)
  }

  deinit {
    poller.close(raw)
  }

  var readiness: Readiness { isReady() }
}
