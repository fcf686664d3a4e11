import Sprocket
import SprocketJSON

/// An app's status, for a person.
struct StatusText {
  let status: JSON

  var text: String {
    let uptime = Duration.seconds(Int(Double("\(status["uptimeSeconds"] ?? .null)") ?? 0))
    let latencies = (status["latencySeconds"]?.members ?? []).map { "\($0.name) \(Self.time($0.value))" }
    let summary = [
      (
        "events",
        "\(status.count("events")), at most \(status.count("ringHighWater")) of \(status.count("ringCapacity")) in the ring"
      ),
      ("latency", latencies.joined(separator: ", ")),
      ("losses", losses.isEmpty ? "none" : losses.joined(separator: ", ").coloured(.red)),
    ]
    let title = [status.text("app").coloured(.bold), status.text("appVersion")].filter { !$0.isEmpty }.joined(
      separator: " ")
    let place = status["isSimulated"] == .bool(true) ? "simulated" : "on hardware"
    let sections = [
      ("\(title), \(place), process \(status.count("pid")), up \(Self.span(uptime))", summary), ("pins", pins),
      ("ports", rows(of: "ports")), ("devices", rows(of: "devices")),
      ("controls", status.list("controls").map(ControlText.init).map { ($0.name, $0.details) }),
      ("frame", (status["frame"]?.leaves ?? []).map { (JSON.title(of: $0), "\($1)") }),
    ]
    return sections.filter { !$0.1.isEmpty }.map { heading, rows in
      let width = min(rows.map(\.0.count).max() ?? 0, 40)
      return ([heading] + rows.map { "  \($0.padded(to: width))  \($1)" }).joined(separator: "\n")
    }.joined(separator: "\n\n")
  }

  private var pins: [(String, String)] {
    status.list("pins").map { pin in
      let level = pin["isOn"] == .bool(true) ? "on ".coloured(.green) : "off"
      return (
        pin.text("name"),
        "\(pin["isInput"] == .bool(true) ? "input " : "output")  \(level)  \(pin.count("changes")) changes"
          + (pin.count("trips") > 0 ? ", \(pin.count("trips")) trips" : "")
          + (pin["guard"] == nil ? "" : ", \(pin.text("guard").coloured(.yellow))")
      )
    }
  }

  private func rows(of list: String) -> [(String, String)] {
    status.list(list).map { port in
      let traffic = "\(port.count("receivedBytes")) bytes in, \(port.count("sentBytes")) out"
      let name = (port["kind"] == nil ? "" : port.text("kind") + ".") + port.text("name")
      let failures = port["failures"] == nil ? "" : ", \(port.count("failures")) failures"
      return (name, "\(port.text("state")), \(traffic), \(port.count("disconnections")) disconnections\(failures)")
    }
  }

  private var losses: [String] {
    let pins = status.list("pins").filter { $0.count("overflows") > 0 }.map {
      "\($0.text("name")) overflowed \($0.count("overflows")) times (at least \($0.count("lostEdges")) edges)"
    }
    let ports = (status.list("ports") + status.list("devices")).filter {
      $0.count("lostInputBytes") + $0.count("lostOutputBytes") > 0
    }.map {
      "\($0.text("name")) lost \($0.count("lostInputBytes")) bytes in and \($0.count("lostOutputBytes")) out"
    }
    let unrecorded = status.count("unrecordedEvents")
    let unlogged = status.count("droppedLogLines")
    return pins + ports + (unlogged == 0 ? [] : ["\(unlogged) log lines were dropped"])
      + (unrecorded == 0 ? [] : ["the recording missed \(unrecorded) events"])
  }

  private static func time(_ seconds: JSON) -> String {
    let microseconds = Int(((Double("\(seconds)") ?? 0) * 1e6).rounded())
    return microseconds < 10_000 ? "\(microseconds)us" : "\(microseconds / 1000)ms"
  }

  private static func span(_ duration: Duration) -> String {
    let seconds = duration.components.seconds
    let parts = [(seconds / 86_400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min"), (seconds % 60, "s")]
    return seconds == 0 ? "0s" : parts.drop { $0.0 == 0 }.prefix(2).map { "\($0)\($1)" }.joined(separator: " ")
  }
}

extension JSON {
  fileprivate func count(_ name: String) -> Int { self[name]?.integer ?? 0 }
  fileprivate func text(_ name: String) -> String { self[name]?.string?.printable ?? "" }
  func list(_ name: String) -> [JSON] { self[name]?.elements ?? [] }
}
