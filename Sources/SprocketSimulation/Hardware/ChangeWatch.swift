import SprocketDrivers

/// A descriptor that is readable while a count differs from the one last seen: a udev monitor, or a watch on the clock.
final class ChangeWatch: DeviceMonitor, ClockStepWatch {
  private let count: () -> Int
  private var seen: Int
  private var file: SimulatedDescriptor?

  init(poller: SimulatedPoller, count: @escaping () -> Int) {
    self.count = count
    seen = count()
    file = SimulatedDescriptor(on: poller) { [unowned self] in seen == count() ? [] : .reading }
  }

  var descriptor: Int32 { file?.raw ?? -1 }

  func drain() { seen = count() }
  func acknowledge() { drain() }
}
