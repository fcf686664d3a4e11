/// The pins and ports beneath the drivers, as far as the loop needs to know them.
package protocol Devices: AnyObject {
  /// Runs before any driver starts, to refuse a run that cannot have all its pins.
  func start(_ context: DriverContext) throws

  /// Drives every output to its safe level, and keeps it there.
  func makeSafe() throws

  /// Releases the outputs. It runs after every driver has stopped.
  func close()
}
