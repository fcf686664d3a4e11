import Sprocket
import SprocketRecording

/// Where things are in a recording. Only the pins' levels are held in memory; the rest is read from the file on demand.
struct TimelineIndex {
  struct Mark {
    let time: Instant
    let offset: Int
  }

  /// What a pin did, or a port: "0", "1" or "x" for unknown; "r" or "s" for bytes, and "!" for a status.
  typealias Trace = [(time: Instant, symbol: UInt8)]

  /// The lines of the event list: the start, each event, each gap and the end.
  private(set) var rows: [Mark] = []
  private(set) var snapshots: [Mark] = []
  private(set) var traffic: [Mark] = []
  private(set) var pins: [String: Trace]
  private(set) var ports: [String: Trace]
  private(set) var eventCount: Int = 0
  private(set) var gapCount: Int = 0
  private(set) var ending: Entry.Ending?
  private(set) var latest: Instant = .zero
  private var number: Int?
  private var hasNewHeader: Bool = true

  /// How many bytes have been indexed.
  var size: Int = 0
  var isGrowing: Bool = true
  /// Why the index stops short.
  var problem: String?

  init(for header: Header) {
    pins = Dictionary((header.inputs + header.outputs).map { ($0, []) }) { $1 }
    ports = Dictionary(header.ports.map { ($0, []) }) { $1 }
  }

  mutating func add(_ entry: Entry, at offset: Int) {
    let before = latest
    if case .header = entry {
      hasNewHeader = true
      return
    }
    latest = max(latest, entry.time)
    // Rows are searched by time, so theirs must not go back. A pin's stamp may run ahead of the loop's time.
    let mark = Mark(time: max(entry.time, rows.last?.time ?? .zero), offset: offset)
    switch entry {
    case .header, .values: break
    case .snapshot(let number, let time, _, let levels, _):
      snapshots.append(mark)
      if hasNewHeader, number != self.number { rows.append(mark) }
      (self.number, hasNewHeader) = (number, false)
      for (name, isOn) in levels where pins[name]?.last?.symbol != Self.symbol(isOn) {
        pins[name]?.note(Self.symbol(isOn), at: time)
      }
    case .step(let step):
      rows.append(mark)
      (number, eventCount) = (step.number, eventCount + 1)
    case .pin(let name, let time, let isOn):
      pins[name]?.note(Self.symbol(isOn), at: time)
    case .note:
      traffic.append(mark)
    case .port(let name, let time, let news):
      traffic.append(mark)
      let symbol: Unicode.Scalar = if case .bytes(_, _, let isSent) = news { isSent ? "s" : "r" } else { "!" }
      ports[name]?.note(UInt8(ascii: symbol), at: time)
    case .gap:
      rows.append(mark)
      gapCount += 1
      for name in Array(pins.keys) { pins[name]?.note(UInt8(ascii: "x"), at: before) }
    case .end(_, let ending):
      rows.append(mark)
      self.ending = ending
    }
  }

  private static func symbol(_ isOn: Bool) -> UInt8 { UInt8(ascii: isOn ? "1" : "0") }
}

extension TimelineIndex.Trace {
  fileprivate mutating func note(_ symbol: UInt8, at time: Instant) {
    append((Swift.max(time, last?.time ?? time), symbol))
  }
}

extension Array {
  /// How many elements at the start pass a test that all later ones fail.
  func countAtStart(where passes: (Element) -> Bool) -> Int {
    var (low, high) = (0, count)
    while low < high {
      let middle = (low + high) / 2
      if passes(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
