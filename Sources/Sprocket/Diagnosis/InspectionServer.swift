import SprocketJSON
import SprocketLinux
import SprocketRecording

/// The app's socket. Each client has a thread of its own, so one that is slow or dead holds up nothing else.
///
/// A client sends one line of JSON and gets one back, or for `watch`, a recording. Only the tool speaks this.
package final class InspectionServer: Sendable {
  package static let socketName: String = "socket"
  private static let clientLimit: Int = 8
  private static let patienceInSeconds: Int = 5

  private let path: String
  private let mailbox: Inspector.Mailbox
  private let clients: Locked<Int> = Locked(0)
  private let watchers: Locked<[WatchSink]> = Locked([])

  init(in folder: String, mailbox: Inspector.Mailbox) throws {
    path = "\(folder)/\(Self.socketName)"
    self.mailbox = mailbox
    let listener: UnixSocket
    do { listener = try UnixSocket(listeningAt: path) } catch {
      throw Fault(.other, "cannot listen at \(path): \(error)")
    }
    try startThread { [self] in
      while true {
        // With no descriptor to spare, accepting fails at once, and must not spin.
        if let client = try? listener.accept() { admit(client) } else { Semaphore().wait(for: .seconds(1)) }
      }
    }
  }

  /// Gives watchers a moment to be sent the last line.
  func close() {
    Paths.remove(path)
    for watcher in watchers.withLock({ $0 }) { watcher.finish() }
  }

  private func admit(_ client: UnixSocket) {
    client.setPatience(seconds: Self.patienceInSeconds)
    let leave: @Sendable () -> Void = { [clients] in clients.withLock { $0 -= 1 } }
    do {
      let count = clients.withLock { count in
        count += 1
        return count
      }
      guard count <= Self.clientLimit else { throw Fault(.other, "the app already has \(Self.clientLimit) clients") }
      try startThread { [self] in
        do { try serve(client) } catch { Self.refuse(client, error) }
        leave()
      }
    } catch {
      Self.refuse(client, error)
      leave()
    }
  }

  private static func refuse(_ client: UnixSocket, _ error: any Error) {
    try? client.write(JSON(["error": .string("\(error)")]).utf8 + [0x0A])
  }

  private func serve(_ client: UnixSocket) throws {
    var lines = LineReader(lengthLimit: 2 << 20) { try client.read() }
    let request = try JSON(parsing: lines.next()?.bytes ?? [])
    switch request["command"]?.string {
    case "status": try client.write(mailbox.ask { $0.status }.json.utf8 + [0x0A])
    case "get-controls": try client.write(controls(named: request["name"]?.string).utf8 + [0x0A])
    case "set-control":
      try set(control: request["name"]?.string ?? "", to: request["value"]?.bytes)
      try client.write(Array("{}\n".utf8))
    case "watch": try watch(client)
    default:
      try obey(request)
      try client.write(Array("{}\n".utf8))
    }
  }

  private func controls(named name: String?) throws -> JSON {
    let reports: [ControlReport] = try mailbox.ask { inspector in
      let controls: Controls = inspector.loop.controls
      return Result { try name.map { [controls.report(at: try controls.index(named: $0))] } ?? controls.reports }
    }.get()
    return JSON(["controls": .array(reports.map(\.json))])
  }

  /// It needs no `--allow-control`: the app has declared what may be set, and the socket is closed to other users.
  private func set(control name: String, to value: [UInt8]?) throws {
    try mailbox.ask { inspector in
      let controls: Controls = inspector.loop.controls
      return Result {
        let index: Int = try controls.index(named: name)
        guard value != nil || controls.specs[index].kind != .text else {
          throw ControlRefusal("\(controls.specs[index].name.quoted) needs a value; to empty it, give ''")
        }
        try controls.set(index, to: value ?? [])
      }
    }.get()
  }

  private func watch(_ client: UnixSocket) throws {
    let sink = WatchSink()
    try mailbox.ask { $0.writer }.get().add(sink)
    watchers.withLock { $0.append(sink) }
    sink.pump(to: client)
    watchers.withLock { $0.removeAll { $0 === sink } }
  }

  private func obey(_ request: JSON) throws {
    let coders = try mailbox.ask { $0.control }.get()
    let name = request["name"]?.string ?? ""
    switch (request["command"]?.string, request["value"]) {
    case ("set", let level): try mailbox.ask { $0.set(input: name, to: level?.bool) }.get()
    case ("feed", .string(let text)): try mailbox.ask { $0.feed(port: name, Array(text.utf8)) }.get()
    case ("send", let json?):
      let event = try coders.event.decode(json)
      try mailbox.ask { try $0.loop.inject(event) }
    case ("replace", let json?):
      let frame = try coders.frame.decode(json)
      try mailbox.ask { try $0.loop.replaceFrame(with: frame) }
    default:
      throw Fault(.other, "the app does not know this request; use the tool of the Sprocket that it was built with")
    }
  }
}
