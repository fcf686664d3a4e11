import Sprocket
import SprocketJSON
import SprocketRecording

// What the ports last carried.
extension Timeline {
  private static let trafficLimit: Int = 60
  private static let byteLimit: Int = 400

  private typealias Line = (port: String, time: Instant, traffic: Entry.Traffic)

  func traffic(upToRow row: Int) throws -> [JSON] {
    let lines = try lines(upToRow: row)
    // A piece of a binary message can look like text, so the port's other recent lines are considered too.
    var carried: [String: [UInt8]] = [:]
    for case (let port, _, .bytes(let bytes?, _, _)) in lines {
      carried[port, default: []] += bytes.prefix(Self.byteLimit)
    }
    let isBinary = carried.mapValues(\.isBinary)

    return lines.map { port, time, traffic in
      func line(_ kind: String, _ text: String, hex: String? = nil, isBinary: Bool = false) -> JSON {
        JSON([
          "time": seconds(time), "port": .string(port), "kind": .string(kind), "text": .string(text),
          "hex": hex.map(JSON.string), "isBinary": .bool(isBinary),
        ])
      }
      switch traffic {
      case .status(let status): return line("status", status.printable)
      case .bytes(let bytes, let count, let isSent):
        let kind = isSent ? "sent" : "received"
        guard let bytes = bytes?.prefix(Self.byteLimit) else { return line(kind, "(\(count) bytes, redacted)") }
        let more = count > Self.byteLimit ? " … (\(count) bytes)" : ""
        return line(
          kind, bytes.legibleText + more, hex: bytes.hexadecimal + more,
          isBinary: isBinary[port] == true || bytes.isBinary)
      }
    }
  }

  private func lines(upToRow row: Int) throws -> [Line] {
    let (own, end) = (try mark(ofRow: row), end(ofRow: row))
    let marks = index.withLock { index in
      Array(index.traffic.prefix(index.traffic.countAtStart { $0.offset < end }).suffix(Self.trafficLimit))
    }
    return try marks.compactMap { mark -> Line? in
      switch try entry(at: mark.offset) {
      // These bytes brought the next row about, and had not come at this one.
      case .port(_, let time, .bytes(_, _, false)) where time > own.time: nil
      case .port(let name, let time, let traffic): (name, time, traffic)
      case .note(let name, let time, let text): (name, time, .status(text))
      default: nil
      }
    }
  }
}
