import Sprocket
import SprocketJSON

// The plots. A number is read from the file only once it is asked for, so those that nobody plots cost nothing.
extension Timeline {
  static let plotLimit: Int = 12
  /// One request reads this much and draws what it has, so the page stays quick while a long recording fills in.
  private static let bytesPerRequest: Int = 4 << 20

  func plots(of keys: [Series.Key], between edges: [Instant]) throws -> JSON {
    let size = size
    return try series.withLock { kept in
      // Move the wanted series to the front. Keep some others, in case a second page or a later request wants them.
      var wanted = keys.map { key in kept.firstIndex { $0.key == key }.map { kept.remove(at: $0) } ?? Series(key) }
      defer { kept = wanted + kept.prefix(Self.plotLimit) }
      try readOn(for: &wanted, upTo: size)
      return .array(
        wanted.map { series in
          let isLoaded = series.offset >= size
          let (lows, highs, symbols) = series.columns(between: isLoaded ? edges : edges.filter { $0 <= series.latest })
          return JSON([
            "part": .string(series.key.part), "name": .string(series.key.title), "lows": .array(lows),
            "highs": .array(highs),
            "symbols": .string(symbols), "loaded": isLoaded ? nil : JSON(100 * series.offset / size),
          ])
        })
    }
  }

  /// Reads more of the file for all the series in one pass, starting where the furthest behind has got to.
  private func readOn(for wanted: inout [Series], upTo size: Int) throws {
    guard let start = wanted.map(\.offset).min(), start < size else { return }
    var end = size
    try read(start..<size) { entry, offset in
      guard offset < start + Self.bytesPerRequest else {
        end = offset
        return false
      }
      for index in wanted.indices where wanted[index].offset <= offset { wanted[index].add(entry) }
      return true
    }
    for index in wanted.indices { wanted[index].offset = max(wanted[index].offset, end) }
  }
}
