import SprocketSimulation

extension TestBench {
  /// Has a port's peer send text to the app.
  public func feed(_ port: String, _ text: String, file: StaticString = #filePath, line: UInt = #line) {
    feed(port, bytes: Array(text.utf8), file: file, line: line)
  }

  /// Has a port's peer send bytes to the app.
  public func feed(_ port: String, bytes: [UInt8], file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { $0.send(bytes, to: try $0.port(port)) }
  }

  /// All that a port's peer has received, as text.
  public func transmitted(_ port: String, file: StaticString = #filePath, line: UInt = #line) -> String {
    String(decoding: transmittedBytes(port, file: file, line: line), as: UTF8.self)
  }

  /// All that a port's peer has received.
  public func transmittedBytes(_ port: String, file: StaticString = #filePath, line: UInt = #line) -> [UInt8] {
    checking(file, line) { journal.bytes(to: try simulation.board.port(port).name) } ?? []
  }

  /// Feeds text to a port, and returns what the app sends on it at once in reply.
  public func ask(_ port: String, _ text: String, file: StaticString = #filePath, line: UInt = #line) -> String {
    let start = journal.traffic.count
    feed(port, text, file: file, line: line)
    return String(decoding: journal.bytes(to: port, from: start), as: UTF8.self)
  }

  /// Has a port's peer answer `request` with `response`, each time the app sends it.
  public func reply(
    on port: String, to request: String, with response: String, after delay: Duration = .zero,
    file: StaticString = #filePath, line: UInt = #line
  ) {
    let request = Array(request.utf8)
    reply(on: port, after: delay, file: file, line: line) { heard in
      heard.suffix(request.count).elementsEqual(request) ? Array(response.utf8) : nil
    }
  }

  /// Scripts a port's peer. After each byte, `respond` gets all that has come since it last answered, and returns the
  /// answer, or nil to hear more.
  public func reply(
    on port: String, after delay: Duration = .zero, file: StaticString = #filePath, line: UInt = #line,
    respond: @escaping ([UInt8]) -> [UInt8]?
  ) {
    attach(ScriptedPeer(delay: delay, respond: respond), to: port, file: file, line: line)
  }

  /// Puts a peer at the far end of a port. Several can share one, as units share a bus.
  public func attach(_ peer: any PortPeer, to port: String, file: StaticString = #filePath, line: UInt = #line) {
    checking(file, line) { simulation.board.attach(peer, to: try simulation.board.port(port)) }
  }

  /// Whether a port's device or a part is plugged in.
  public func isPlugged(_ port: String, file: StaticString = #filePath, line: UInt = #line) -> Bool {
    checking(file, line) { try simulation.board.port(port).peer.isPlugged } ?? false
  }

  /// Pulls a port's device out.
  public func unplug(_ port: String, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { $0.set(try $0.port(port), plugged: false) }
  }

  /// Plugs a port's device in.
  public func plug(_ port: String, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { $0.set(try $0.port(port), plugged: true) }
  }

  /// Has a port's peer raise these of CTS, DSR, carrier and ring, and lower the others. At first the first three are up.
  public func setPeer(of port: String, lines: Serial.ModemLines, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { board in
      let (device, ours): (SimulatedPort, Serial.ModemLines) = (
        try board.device(PortSpec.self, named: port), [.dtr, .rts]
      )
      device.modemLines = device.modemLines.intersection(ours).union(lines.subtracting(ours))
    }
  }

  /// Has a port's peer stop reading, or start again. What the app sends meanwhile piles up.
  public func setPeer(of port: String, reading: Bool, file: StaticString = #filePath, line: UInt = #line) {
    act(file, line) { try $0.device(PortSpec.self, named: port).isReading = reading }
  }
}

private final class ScriptedPeer: PortPeer {
  private let delay: Duration
  private let respond: ([UInt8]) -> [UInt8]?
  private var heard: [UInt8] = []

  init(delay: Duration, respond: @escaping ([UInt8]) -> [UInt8]?) {
    self.delay = delay
    self.respond = respond
  }

  func hear(_ bytes: [UInt8], send: ([UInt8], Duration) -> Void) {
    for byte in bytes {
      heard.append(byte)
      guard let answer = respond(heard) else { continue }
      heard = []
      send(answer, delay)
    }
  }
}
