import Sprocket
import SprocketJSON

// The waveforms, as a symbol for each column of the screen. The work does not depend on how many edges are in view.
extension Timeline {
  /// The times at which the columns of a view begin and end.
  static func edges(from: Instant, to: Instant, columns: Int) -> [Instant] {
    let step = Double(max(to.nanoseconds - from.nanoseconds, 1)) / Double(max(columns, 1))
    return (0...columns).map { from.advanced(byNanoseconds: Int64(Double($0) * step)) }
  }

  func waves(between edges: [Instant]) -> JSON {
    /// Gives `symbol` the indices of what lies in each column.
    func draw<Item>(_ items: [Item], time: (Item) -> Instant, _ symbol: (Range<Int>) -> UInt8) -> JSON {
      let counts = edges.map { edge in items.countAtStart { time($0) < edge } }
      return .string(String(decoding: zip(counts, counts.dropFirst()).map { symbol($0..<$1) }, as: UTF8.self))
    }
    let (nothing, many) = (UInt8(ascii: " "), UInt8(ascii: "*"))

    return index.withLock { index in
      let pins = (header.inputs + header.outputs).map { name in
        let trace = index.pins[name] ?? []
        return draw(trace, time: \.time) { column in
          guard column.upperBound > 0 else { return nothing }
          let last = trace[column.upperBound - 1].symbol
          let isPulse = column.count == 1 && column.lowerBound > 0 && trace[column.lowerBound - 1].symbol == last
          return column.count > 1 || isPulse ? many : last
        }
      }
      let ports = header.ports.map { name in
        let trace = index.ports[name] ?? []
        return draw(trace, time: \.time) { column in
          guard let first = trace[column].first?.symbol else { return nothing }
          return trace[column].prefix(8).allSatisfy { $0.symbol == first } ? first : many
        }
      }
      let events = draw(index.rows, time: \.time) { $0.isEmpty ? nothing : many }
      return JSON(["pins": .array(pins), "ports": .array(ports), "events": events])
    }
  }
}
