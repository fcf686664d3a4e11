import Sprocket
import SprocketJSON
import SprocketRecording

/// One number of a recording against time. It keeps a sample only where the number changes.
struct Series {
  /// Which number it is.
  enum Key: Equatable {
    case frame([JSON])
    case value(Values.Source, String)
  }

  enum Level: Equatable {
    case finite(Double)
    /// A value that cannot be plotted, such as nil or NaN. `Symbol` lists them.
    case other(Unicode.Scalar)
  }

  /// What a column of the screen holds besides numbers.
  enum Symbol {
    static let nothing: Unicode.Scalar = " "
    static let absent: Unicode.Scalar = "_"
    static let unknown: Unicode.Scalar = "x"
    /// NaN, or an infinity.
    static let notFinite: Unicode.Scalar = "n"
  }

  let key: Key
  /// How far the recording has been read for it, in bytes and in time.
  var offset: Int = 0
  private(set) var latest: Instant = .zero
  private var samples: [(time: Instant, level: Level)] = []
  /// The last recorded level. After a gap, the recording's changes are relative to it.
  private var recorded: Level = .other(Symbol.absent)

  init(_ key: Key) {
    self.key = key
  }

  mutating func add(_ entry: Entry) {
    switch (entry, key) {
    case (.header, _): return
    case (.snapshot(_, let time, let frame, _, let values), _):
      recorded = Level(Timeline.State(frame: frame, values: values)[key])
      note(recorded, at: time)
    case (.step(let step), .frame(let path)):
      for change in step.changes ?? [] where path.starts(with: change.path) {
        recorded = Level(change.value?.value(at: Array(path.dropFirst(change.path.count))))
      }
      note(step.changes == nil ? .other(Symbol.unknown) : recorded, at: step.time)
    case (.values(let time, let changes), .value(let source, let name)):
      if let value = changes[source][name] { note(Level(value), at: time) }
    case (.gap, _): note(.other(Symbol.unknown), at: latest)
    default: break
    }
    latest = max(latest, entry.time)
  }

  private mutating func note(_ level: Level, at time: Instant) {
    if level != samples.last?.level { samples.append((max(time, samples.last?.time ?? time), level)) }
  }

  /// The lowest and the highest number between each two edges, so that no spike is lost however far out the view is.
  func columns(between edges: [Instant]) -> (lows: [JSON], highs: [JSON], symbols: String) {
    var (lows, highs, symbols): ([JSON], [JSON], String) = ([], [], "")
    let counts = edges.map { edge in samples.countAtStart { $0.time < edge } }
    for (first, end) in zip(counts, counts.dropFirst()) {
      var (low, high, symbol) = (Double.infinity, -Double.infinity, Symbol.nothing)
      // The sample before the column still holds at its start.
      for sample in samples[max(first - 1, 0)..<end] {
        switch sample.level {
        case .finite(let number): (low, high) = (min(low, number), max(high, number))
        case .other(let other): if symbol == Symbol.nothing || other != Symbol.absent { symbol = other }
        }
      }
      lows.append(low <= high ? JSON(floating: low) : .null)
      highs.append(low <= high ? JSON(floating: high) : .null)
      symbols.unicodeScalars.append(symbol)
    }
    return (lows, highs, symbols)
  }
}

extension Series.Key {
  /// Reads what `json` gives: the part, and then the path or the name.
  init?(_ json: JSON) {
    guard let steps = json.elements, let part = steps.first?.string else { return nil }
    if part == "frame" {
      self = .frame(Array(steps.dropFirst()))
    } else if let source = Values.Source(rawValue: part), steps.count == 2, let name = steps[1].string {
      self = .value(source, name)
    } else {
      return nil
    }
  }

  var part: String { if case .value(let source, _) = self { source.rawValue } else { "frame" } }

  var json: JSON {
    switch self {
    case .frame(let path): .array([.string(part)] + path)
    case .value(_, let name): .array([.string(part), .string(name)])
    }
  }

  var title: String {
    switch self {
    case .frame(let path): JSON.title(of: path)
    case .value(_, let name): name.printable
    }
  }
}

extension Series.Level {
  fileprivate init(_ json: JSON?) {
    guard let number = json?.height else {
      self = .other(Series.Symbol.absent)
      return
    }
    self = number.isFinite ? .finite(number) : .other(Series.Symbol.notFinite)
  }
}

extension JSON {
  /// What a plot makes of the value: a number as it is, a flag as 0 or 1, and a duration in seconds.
  var height: Double? {
    if let bool { return bool ? 1 : 0 }
    return floating() ?? string.flatMap(Duration.init(exactText:)).map { $0 / .seconds(1) }
  }
}
