import SprocketSimulation

/// How far a test has asserted each thing that can change.
struct Assertions<Frame> {
  var frame: Frame
  /// For each pin and port, how much of the journal's traffic.
  var traffic: [String: Int] = [:]
}

// Each `expect` covers what has happened since the last one of its kind.
extension TestBench {
  /// Asserts on the frame, and shows the fields that differ. It compares with `==` wherever there is one, and elsewhere
  /// field by field, so the frame need not be `Equatable`.
  ///
  /// `change` gets the current frame, so it sets only the fields that it cares about. On an exhaustive bench it gets
  /// the frame as last asserted, so it must make every change that the app made.
  public func expect(file: StaticString = #filePath, line: UInt = #line, _ change: (inout Frame) -> Void) {
    var expected = isExhaustive ? asserted.frame : frame
    change(&expected)
    asserted.frame = frame
    let rows = Self.rows(from: expected, to: frame) { "expected \($0), found \($1)" }
    if !rows.isEmpty { fail((["the frame is not as expected:"] + rows).joined(separator: "\n"), file, line) }
  }

  /// Asserts a pin's level, and shows its waveform. On an exhaustive bench this accounts for one change.
  public func expect(_ pin: String, isOn: Bool, file: StaticString = #filePath, line: UInt = #line) {
    guard let pin = checking(file, line, { try simulation.board.pin(pin) }) else { return }
    let changes = journal.changes(of: pin.name, from: takeTraffic(of: pin.name))
    let isUnaccounted = isExhaustive && changes.count > 1
    guard pin.isOn != isOn || isUnaccounted else { return }
    let problem = isUnaccounted ? "changed \(changes.count) times; assert its changes" : "is \(pin.isOn ? "on" : "off")"
    fail(
      "'\(pin.name)' \(problem):\n" + drawWaveforms([(pin.name, journal.changes(of: pin.name))], until: now), file, line
    )
  }

  /// Asserts each change of a pin, and shows both waveforms.
  public func expect(_ pin: String, changes expected: [PinChange], file: StaticString = #filePath, line: UInt = #line) {
    guard let name = checking(file, line, { try simulation.board.pin(pin).name }) else { return }
    let found = journal.changes(of: name, from: takeTraffic(of: name))
    guard found != expected else { return }
    let index = zip(expected, found).prefix(while: ==).count
    let (want, have) = (expected.dropFirst(index).first?.description, found.dropFirst(index).first?.description)
    var lines: [String] = ["change \(index + 1) of '\(name)': expected \(want ?? "none"), found \(have ?? "none")"]
    let lacksFirstLevel: Bool = found.first?.time == .zero && found.dropFirst().elementsEqual(expected)
    if lacksFirstLevel {
      let level: String = found[0].isOn ? "on" : "off"
      lines.append("  An output's first level counts as a change, so begin with .\(level)(at: .zero).")
    }
    // Waveforms show neither a first level nor a difference of less than a column.
    if lacksFirstLevel || drawAlike(expected, found, until: now) {
      lines += ["  expected [\(Self.list(expected, near: index))]", "  found    [\(Self.list(found, near: index))]"]
    } else {
      lines.append(drawWaveforms([("expected", expected), ("found", found)], until: now))
    }
    fail(lines.joined(separator: "\n"), file, line)
  }

  private static func list(_ changes: [PinChange], near index: Int) -> String {
    let shown: ArraySlice<PinChange> = changes.dropFirst(max(index - 1, 0)).prefix(4)
    let words: [String] =
      (shown.startIndex > 0 ? ["…"] : []) + shown.map(\.description) + (shown.endIndex < changes.count ? ["…"] : [])
    return words.joined(separator: ", ")
  }

  /// Asserts the text that a port's peer has received.
  public func expect(_ port: String, transmitted text: String, file: StaticString = #filePath, line: UInt = #line) {
    expect(port, transmittedBytes: Array(text.utf8), file: file, line: line)
  }

  /// Asserts the bytes that a port's peer has received.
  public func expect(
    _ port: String, transmittedBytes expected: [UInt8], file: StaticString = #filePath, line: UInt = #line
  ) {
    guard let name = checking(file, line, { try simulation.board.port(port).name }) else { return }
    let found = journal.bytes(to: name, from: takeTraffic(of: name))
    guard found != expected else { return }
    let index = zip(expected, found).prefix(while: ==).count
    func excerpt(_ bytes: [UInt8]) -> String { bytes.dropFirst(max(index - 40, 0)).prefix(120).escaped }
    fail(
      "'\(name)' differs at byte \(index):\n  expected \"\(excerpt(expected))\"\n  found    \"\(excerpt(found))\"",
      file, line)
  }

  /// Asserts the activities of one type that the reducer has emitted.
  public func expect<Value: Equatable>(activities expected: [Value], file: StaticString = #filePath, line: UInt = #line)
  {
    let found = journal.activities.compactMap { $0 as? Value }
    journal.activities.removeAll { $0 is Value }
    if found != expected { fail("the activities differ:\n  expected \(expected)\n  found    \(found)", file, line) }
  }

  /// Ends an exhaustive test: nothing may be unasserted, and no effect running. The bench does this itself when it
  /// goes, but a call puts any failure at its own line.
  public func finish(file: StaticString = #filePath, line: UInt = #line) {
    guard isExhaustive else { return }
    checkNothingIsUnasserted(file, line)
    isExhaustive = false
    for (wire, count) in simulation.loop.runningEffects {
      let place = wire.origin.map { " (\($0.file.description.lastPathPart):\($0.line))" } ?? ""
      fail(
        "feedback '\(wire.prefix)\(wire.name)'\(place) has \(count) still running; advance time, stub it, or stop the bench",
        file, line)
    }
  }

  // MARK: Exhaustiveness

  func checkNothingIsUnasserted(_ file: StaticString, _ line: UInt) {
    guard isExhaustive else { return }
    var rows = Self.rows(from: asserted.frame, to: frame) { "\($0) became \($1)" }
    for pin in simulation.board.pins where !pin.isInput {
      rows += journal.changes(of: pin.name, from: takeTraffic(of: pin.name)).map { "  '\(pin.name)' went \($0)" }
    }
    for port in simulation.board.ports {
      let bytes = journal.bytes(to: port.name, from: takeTraffic(of: port.name))
      if !bytes.isEmpty { rows.append("  '\(port.name)' was sent \"\(bytes.prefix(120).escaped)\"") }
    }
    rows += journal.activities.map { "  activity \($0)" }
    acceptAll()
    if !rows.isEmpty {
      fail((["these changes were not asserted:"] + Self.shortened(rows)).joined(separator: "\n"), file, line)
    }
  }

  func acceptAll() {
    asserted.frame = frame
    journal.activities = []
    for name in simulation.board.pins.map(\.name) + simulation.board.ports.map(\.name) { _ = takeTraffic(of: name) }
  }

  /// Where the traffic that has not been asserted begins. From now on, it all has been.
  private func takeTraffic(of name: String) -> Int {
    asserted.traffic.updateValue(journal.traffic.count, forKey: name) ?? 0
  }

  private static func rows(from old: Frame, to new: Frame, wording: (String, String) -> String) -> [String] {
    shortened(
      Fields.inequalities(from: old, to: new).map { path, old, new in
        "  \(path.isEmpty ? "frame" : path): \(wording(old ?? "nothing", new ?? "nothing"))"
      })
  }

  private static func shortened(_ rows: [String]) -> [String] {
    rows.count > 30 ? rows.prefix(29) + ["  and \(rows.count - 29) more"] : rows
  }
}
