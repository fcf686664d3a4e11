import SprocketJSON
import SprocketKinds
import SprocketLinux
import SprocketRecording

/// A running app at one moment. The loop copies it, and another thread turns it into what `sprocket status` reads.
struct Status: Sendable {
  let header: Header
  let allowsControl: Bool
  let now: Instant
  let uptime: Duration
  let frame: any Sendable
  let devices: [(claim: Claim, tally: DeviceProbe.Tally)]
  let controls: [ControlReport]
  let statistics: LoopStatistics
  let unrecordedEvents: Int
  let droppedLogLines: Int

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
      "latencySeconds": .object(latencies), "droppedLogLines": JSON(droppedLogLines),
      // Scripts rely on these two lists. Every other kind is in the third.
      "pins": .array(devices.filter { $0.claim.section == "pins" }.map(Self.pin)),
      "ports": .array(devices.filter { $0.claim.section == "ports" }.map { Self.device($0, $1, kind: nil) }),
      "devices": .array(
        devices.filter { !["pins", "ports"].contains($0.claim.section) }.map { Self.device($0, $1, kind: $0.section) }),
      "controls": .array(controls.map(\.json)), "frame": frameJSON,
    ])
  }

  /// A frame that is not `Encodable` is shown as the text of each field.
  private var frameJSON: JSON {
    if let frame = frame as? any Encodable, let json = try? JSON(encoding: frame) { return json }
    return .object(Fields.leaves(of: frame, limit: 1000).map { JSON.Member($0.path, .string($0.text)) })
  }

  private static func pin(_ claim: Claim, _ tally: DeviceProbe.Tally) -> JSON {
    JSON([
      "name": .string(claim.name), "isInput": .bool(claim.isInput), "isOn": .bool(tally.isOn ?? false),
      "changes": JSON(tally.changes), "overflows": JSON(tally.losses), "lostEdges": JSON(tally.lostInput),
      "guard": tally.state.map { .string($0.description) }, "trips": JSON(tally.failures),
    ])
  }

  private static func device(_ claim: Claim, _ tally: DeviceProbe.Tally, kind: String?) -> JSON {
    JSON([
      "kind": kind.map(JSON.string), "name": .string(claim.name),
      "state": .string(tally.state?.description ?? "absent"),
      "isOn": tally.isOn.map(JSON.bool), "receivedBytes": JSON(tally.received), "sentBytes": JSON(tally.sent),
      "disconnections": JSON(tally.disconnections), "failures": kind.map { _ in JSON(tally.failures) },
      "lostInputBytes": JSON(tally.lostInput), "lostOutputBytes": JSON(tally.lostOutput),
    ])
  }
}
