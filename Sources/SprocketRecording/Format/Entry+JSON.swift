import SprocketCore
import SprocketJSON

extension Entry {
  package var json: JSON {
    let time = JSON(self.time.nanoseconds)
    switch self {
    case .header(let header):
      let lead = JSON(["type": .string("header"), "format": JSON(Header.currentFormat), "t": time])
      let details = (try? JSON(encoding: header))?.members ?? []
      return .object((lead.members ?? []) + details + [JSON.Member("settings", header.settings)])
    case .snapshot(let number, _, let frame, let pins, let values):
      let levels = JSON.object(pins.sorted { $0.key < $1.key }.map { JSON.Member($0, .bool($1)) })
      let lead = JSON(["type": .string("snapshot"), "t": time, "n": JSON(number), "frame": frame, "pins": levels])
      return .object((lead.members ?? []) + values.members)
    case .values(_, let values):
      return .object([JSON.Member("type", .string("values")), JSON.Member("t", time)] + values.members)
    case .step(let step):
      return JSON([
        "type": .string("event"), "t": time, "n": JSON(step.number), "occurred": JSON(step.occurred.nanoseconds),
        "wire": .string(step.wire), "event": step.event, "changes": step.changes.map { .array($0.map(\.json)) },
      ])
    case .pin(let name, _, let isOn):
      return JSON(["type": .string("pin"), "t": time, "pin": .string(name), "on": .bool(isOn)])
    case .note(let name, _, let text):
      return JSON(["type": .string("note"), "t": time, "device": .string(name), "text": .string(text)])
    case .port(let name, _, .status(let status)):
      return JSON(["type": .string("port"), "t": time, "port": .string(name), "status": .string(status)])
    case .port(let name, _, .bytes(let bytes, let count, let isSent)):
      return JSON([
        "type": .string("port"), "t": time, "port": .string(name),
        isSent ? "sent" : "received": bytes.map { JSON(bytes: $0) } ?? JSON(count),
      ])
    case .gap(_, let count): return JSON(["type": .string("gap"), "t": time, "missedEvents": JSON(count)])
    case .end(_, .exit(let status)): return JSON(["type": .string("end"), "t": time, "status": JSON(status)])
    case .end(_, .fault(let text)): return JSON(["type": .string("end"), "t": time, "fault": .string(text)])
    case .end(_, .signal(let number)): return JSON(["type": .string("end"), "t": time, "signal": JSON(number)])
    }
  }

  package func write(to output: inout [UInt8]) {
    json.write(to: &output)
    output.append(0x0A)
  }

  /// Nil for a type of line that a later release has added.
  package init?(line: [UInt8]) throws {
    let json = try JSON(parsing: line, valueLimit: Self.valueLimit)
    func need<Value>(_ name: String, _ value: (JSON) throws -> Value?) throws -> Value {
      guard let found = try json[name].flatMap(value) else { throw JSONError("\"\(name)\" is missing or wrong") }
      return found
    }
    // Half the range, so that no difference or sum of two can overflow.
    func count(_ name: String) throws -> Int {
      try need(name) { $0.integer.flatMap { (0 ..< .max / 2).contains($0) ? $0 : nil } }
    }
    let type = try need("type", \.string)
    if type == "header", case let format = try count("format"), format != Header.currentFormat {
      throw JSONError("it has format \(format), and this Sprocket reads \(Header.currentFormat); use a later one")
    }
    var time: Instant { get throws { Instant(nanoseconds: Int64(try count("t"))) } }

    switch type {
    case "header":
      var header = try json.decode(Header.self)
      (header.time, header.settings) = (try time, try need("settings") { $0 })
      self = .header(header)
    case "snapshot":
      self = try .snapshot(
        number: count("n"), time: time, frame: need("frame") { $0 },
        pins: need("pins") { try $0.decode([String: Bool].self) }, values: Values(in: json))
    case "values":
      self = try .values(time: time, Values(in: json))
    case "event":
      let changes = try json["changes"].map { _ in
        try need("changes", \.elements).map { change in try need("changes") { _ in JSON.Change(change) } }
      }
      self = try .step(
        Step(
          number: count("n"), time: time, occurred: Instant(nanoseconds: Int64(need("occurred", \.integer))),
          wire: need("wire", \.string), event: json["event"], changes: changes))
    case "pin":
      self = try .pin(name: need("pin", \.string), time: time, isOn: need("on", \.bool))
    case "note":
      self = try .note(pin: need("device", \.string), time: time, text: need("text", \.string))
    case "port" where json["status"] != nil:
      self = try .port(name: need("port", \.string), time: time, .status(need("status", \.string)))
    case "port":
      let key = json["sent"] == nil ? "received" : "sent"
      let bytes = json[key]?.bytes
      self = try .port(
        name: need("port", \.string), time: time,
        .bytes(bytes, count: bytes?.count ?? count(key), isSent: key == "sent"))
    case "gap":
      self = try .gap(time: time, missedEvents: count("missedEvents"))
    case "end":
      let ending = json["fault"]?.string.map(Ending.fault) ?? json["signal"]?.integer.map(Ending.signal)
      self = try .end(time: time, ending ?? .exit(status: need("status", \.integer)))
    default:
      return nil
    }
  }
}
