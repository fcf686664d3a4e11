import SprocketCore

/// The recent past of one number, in the waveforms' slices of time.
struct Trend {
  private static let length: Int = 400
  private static let bars: [Character] = Array("▁▂▃▄▅▆▇█")

  private var values: [Double] = []
  private var current: Int64 = -1

  mutating func record(_ value: Double, at elapsed: Duration) {
    let slice: Int64 = elapsed.clampedNanoseconds / Waveform.slice.clampedNanoseconds
    values += repeatElement(values.last ?? value, count: Int(min(max(slice - current, 0), Int64(Self.length))))
    values = values.dropLast().suffix(Self.length) + [value]
    current = slice
  }

  /// The last `width` slices, newest on the right, from the lowest of them to the highest. NaN leaves a gap.
  func text(width: Int) -> String {
    let shown: ArraySlice<Double> = values.suffix(max(width, 0))
    let finite: [Double] = shown.filter(\.isFinite)
    // Halved, so that the span of any two numbers is finite.
    let (low, high): (Double, Double) = ((finite.min() ?? 0) / 2, (finite.max() ?? 0) / 2)
    let cells: [Character] = shown.map { value in
      !value.isFinite ? " " : Self.bars[high > low ? Int(((value / 2 - low) / (high - low) * 7).rounded()) : 0]
    }
    return String(repeating: " ", count: max(width, 0) - cells.count) + String(cells)
  }
}
