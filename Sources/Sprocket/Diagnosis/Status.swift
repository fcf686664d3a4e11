import SprocketJSON
import SprocketLinux
import SprocketRecording

/// A running app at one moment. The loop copies it, and another thread turns it into what `sprocket status` reads.
struct Status: Sendable {
  let header: Header
  let allowsControl: Bool
  let now: Instant
  let uptime: Duration
  let frame: any Sendable
  let pins: [Probes.Pin]
  let ports: [Probes.Port]
  let statistics: LoopStatistics
  let unrecordedEvents: Int

  var json: JSON {
    func seconds(_ nanoseconds: Int64) -> JSON { .number("\(Double(nanoseconds) / 1e9)") }
    let latencies = [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1)].map {
      JSON.Member($0, seconds(statistics.latency(atQuantile: $1)))
    }
    return JSON([
      "format": JSON(1), "app": .string(header.app), "appVersion": header.appVersion.map(JSON.string),
      "pid": JSON(ThisProcess.id), "isSimulated": .bool(header.isSimulated), "allowsControl": .bool(allowsControl),
      "t": JSON(now.nanoseconds), "uptimeSeconds": seconds(uptime.clampedNanoseconds),
      "events": JSON(statistics.eventCount), "unrecordedEvents": JSON(unrecordedEvents),
      "ringHighWater": JSON(statistics.ringHighWater), "ringCapacity": JSON(LoopStatistics.ringCapacity),
      "latencySeconds": .object(latencies), "pins": .array(pins.map(Self.json)), "ports": .array(ports.map(Self.json)),
      "frame": frameJSON,
    ])
  }

  /// A frame that is not `Encodable` is shown as the text of each field.
  private var frameJSON: JSON {
    if let frame = frame as? any Encodable, let json = try? JSON(encoding: frame) { return json }
    return .object(Fields.leaves(of: frame, limit: 1000).map { JSON.Member($0.path, .string($0.text)) })
  }

  private static func json(of pin: Probes.Pin) -> JSON {
    JSON([
      "name": .string(pin.name), "isInput": .bool(pin.isInput), "isOn": .bool(pin.isOn ?? false),
      "changes": JSON(pin.changes), "overflows": JSON(pin.overflows), "lostEdges": JSON(pin.lostEdges),
    ])
  }

  private static func json(of port: Probes.Port) -> JSON {
    JSON([
      "name": .string(port.name), "state": .string("\(port.state)"), "receivedBytes": JSON(port.received),
      "sentBytes": JSON(port.sent), "disconnections": JSON(port.disconnections),
      "lostInputBytes": JSON(port.lostInput), "lostOutputBytes": JSON(port.lostOutput),
    ])
  }
}
