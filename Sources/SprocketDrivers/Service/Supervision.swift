import SprocketCore

/// Tells the service manager that the app is ready, alive and stopping. Start it once the seed has been rendered.
///
/// The signs of life come from the loop's own deadlines, so they cease when a reducer or a driver hangs.
package struct Supervision: Driver {
  private let manager: any ServiceManager

  package init(by manager: any ServiceManager) {
    self.manager = manager
  }

  package func start(_ context: DriverContext) {
    context.subscribe(to: .stopping)
    manager.tell(.ready)
    schedule(context)
  }

  package func wake(deadline id: Int, _ context: DriverContext) {
    manager.tell(.alive)
    schedule(context)
  }

  package func wake(notice: Notice, _ context: DriverContext) {
    manager.tell(.stopping)
  }

  private func schedule(_ context: DriverContext) {
    if let timeout = manager.watchdogTimeout { context.setDeadline(context.now + timeout / 2) }
  }
}
