/// All that lies beneath the drivers: Linux's, or a simulation's.
package struct Hardware {
  package let gpio: any GPIOHardware
  package let serial: any SerialHardware
  package let clock: any ClockHardware
  package let state: any StateFolder
  /// Nil when the app is not run as a service.
  package var service: (any ServiceManager)?

  package init(gpio: any GPIOHardware, serial: any SerialHardware, clock: any ClockHardware, state: any StateFolder) {
    self.gpio = gpio
    self.serial = serial
    self.clock = clock
    self.state = state
  }
}
