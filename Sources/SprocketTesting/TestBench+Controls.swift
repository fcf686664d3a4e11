import SprocketSimulation

extension TestBench {
  /// What a control shows, as `sprocket get` would give it.
  public func control(_ name: String, file: StaticString = #filePath, line: UInt = #line) -> ControlValue {
    let controls: Controls = simulation.loop.controls
    return checking(file, line) { controls.values[try controls.index(named: name)] } ?? .unknown
  }

  /// Changes a control as `sprocket set` would, or with no value, presses a button. A refusal fails the test.
  public func setControl(
    _ name: String, to value: some CustomStringConvertible = "", file: StaticString = #filePath, line: UInt = #line
  ) {
    let controls: Controls = simulation.loop.controls
    act(file, line) { _ in try controls.set(controls.index(named: name), to: value.description.utf8) }
  }

  /// Why a control would refuse a value, or nil if it would take it. Nothing is changed.
  public func refusal(
    ofControl name: String, to value: some CustomStringConvertible, file: StaticString = #filePath, line: UInt = #line
  ) -> String? {
    let controls: Controls = simulation.loop.controls
    guard let index = checking(file, line, { try controls.index(named: name) }) else { return nil }
    do { _ = try controls.specs[index].value(from: value.description.utf8) } catch { return error.description }
    return nil
  }
}
