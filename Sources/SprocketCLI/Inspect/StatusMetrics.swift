import SprocketJSON

/// An app's status in Prometheus's text format.
struct StatusMetrics {
  private typealias Sample = (labels: [(String, String)], value: JSON?)

  let status: JSON

  var text: String {
    func app(_ key: String) -> [Sample] { [([], status[key])] }
    func each(_ kind: String, _ key: String) -> [Sample] {
      status.list(kind + "s").map { ([(kind, $0["name"]?.string ?? "")], $0[key]) }
    }
    func connections(_ kind: String) -> [Sample] { each(kind, "state").map { ($0, .bool($1 == .string("connected"))) } }
    func traffic(_ kind: String) -> [String] {
      [
        metric("\(kind)_connected", "Whether a \(kind) is open.", connections(kind)),
        metric("\(kind)_received_bytes_total", "Bytes read.", each(kind, "receivedBytes")),
        metric("\(kind)_sent_bytes_total", "Bytes written.", each(kind, "sentBytes")),
        metric("\(kind)_disconnections_total", "Times that the device has gone.", each(kind, "disconnections")),
        metric("\(kind)_failures_total", "Things that the device failed to do.", each(kind, "failures")),
        metric("\(kind)_lost_input_bytes_total", "Bytes that never reached the app.", each(kind, "lostInputBytes")),
        metric("\(kind)_lost_output_bytes_total", "Bytes that never left.", each(kind, "lostOutputBytes")),
      ]
    }
    let latencies: [Sample] = [("0.5", "p50"), ("0.9", "p90"), ("0.99", "p99"), ("1", "max")].map {
      ([("quantile", $0)], status["latencySeconds"]?[$1])
    }
    let fields: [Sample] = (status["frame"]?.leaves ?? []).map { ([("field", JSON.title(of: $0))], $1) }
    return [
      metric("uptime_seconds", "Time since the app started.", app("uptimeSeconds")),
      metric("events_total", "Events taken from the ring.", app("events")),
      metric("unrecorded_events_total", "Events that a recording missed.", app("unrecordedEvents")),
      metric("dropped_log_lines_total", "Log lines that nothing was reading.", app("droppedLogLines")),
      metric("ring_high_water", "The most events that have waited in the ring at once.", app("ringHighWater")),
      metric("latency_seconds", "From an event's cause until it had been rendered.", latencies, type: "summary"),
      metric("pin_on", "Whether a pin is logically on.", each("pin", "isOn")),
      metric("pin_changes_total", "Changes of level, before debouncing.", each("pin", "changes")),
      metric("pin_overflows_total", "Overflows of the kernel's queue of edges.", each("pin", "overflows")),
      metric("pin_lost_edges_total", "Edges that are known to have been lost.", each("pin", "lostEdges")),
      metric("pin_trips_total", "Times that a guard has overruled the app.", each("pin", "trips")),
      (traffic("port") + traffic("device")).joined(),
      metric("control", "The numbers and flags that controls show. One with no value is left out.", controlValues),
      metric("control_choice", "1 for the choice that a control shows, and 0 for its others.", choices),
      metric("control_refusals_total", "Changes that a control has refused.", each("control", "refusals")),
      metric("frame", "The numbers and flags in the frame.", fields),
    ].joined()
  }

  private var controlValues: [Sample] {
    status.list("controls").map { control in
      ([("control", control["name"]?.string ?? ""), ("unit", control["unit"]?.string ?? "")], control["value"])
    }
  }

  private var choices: [Sample] {
    status.list("controls").filter { $0["type"] != .string("event") }.flatMap { control in
      control.list("choices").map { choice in
        (
          [("control", control["name"]?.string ?? ""), ("choice", choice.string ?? "")],
          .bool(choice == control["value"])
        )
      }
    }
  }

  private func metric(_ name: String, _ help: String, _ samples: [Sample], type: String? = nil) -> String {
    let lines = samples.compactMap { labels, value -> String? in
      guard case .number(let number) = value?.bool.map({ JSON($0 ? 1 : 0) }) ?? value else { return nil }
      let pairs = ([("app", status["app"]?.string ?? "")] + labels).map { "\($0)=\"\(Self.escaped($1))\"" }
      return "sprocket_\(name){\(pairs.joined(separator: ","))} \(number)\n"
    }
    let type = type ?? (name.hasSuffix("_total") ? "counter" : "gauge")
    return lines.isEmpty ? "" : "# HELP sprocket_\(name) \(help)\n# TYPE sprocket_\(name) \(type)\n" + lines.joined()
  }

  private static func escaped(_ text: String) -> String {
    text.printable.unicodeScalars.map { $0 == "\\" || $0 == "\"" ? "\\\($0)" : "\($0)" }.joined()
  }
}
