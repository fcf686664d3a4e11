import SprocketDrivers

extension Hardware {
  /// The machine's own hardware. Use it only on the thread that made it, as libudev demands.
  package static func linux(consumer: String) -> Hardware {
    Hardware(
      gpio: LinuxGPIO(consumer: consumer), serial: LinuxSerial(), clock: LinuxClock(),
      state: LinuxStateFolder(path: ServiceFolders.state))
  }
}
