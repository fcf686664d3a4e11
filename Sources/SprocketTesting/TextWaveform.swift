/// Draws pins' changes on one time axis: `_` is off, `#` is on, and `|` is a column with more than one change.
func drawWaveforms(_ rows: [(label: String, changes: [PinChange])], until now: Instant) -> String {
  let columns = 60
  let times = rows.flatMap { $0.changes.map(\.time) }
  let (start, end) = (times.min() ?? .zero, max(times.max() ?? .zero, now - .zero))
  let width = rows.map(\.label.count).max() ?? 0

  let lines = rows.map { label, changes in
    let byColumn = Dictionary(grouping: changes) {
      end > start
        ? min(
          Int(
            Double(($0.time - start).clampedNanoseconds) / Double((end - start).clampedNanoseconds) * Double(columns)),
          columns - 1) : 0
    }
    var isOn = changes.first.map { !$0.isOn } ?? false
    let cells = (0..<columns).map { column in
      isOn = byColumn[column]?.last?.isOn ?? isOn
      return byColumn[column, default: []].count > 1 ? "|" : isOn ? "#" : "_"
    }
    return "  \(label.padded(to: width)) \(cells.joined())"
  }
  let axis = start.written.padded(to: columns - end.written.count) + end.written
  return (lines + ["  \("".padded(to: width)) \(axis)"]).joined(separator: "\n")
}

/// Whether the waveforms of two lists of changes would look the same.
func drawAlike(_ first: [PinChange], _ second: [PinChange], until now: Instant) -> Bool {
  let lines: [Substring] = drawWaveforms([("", first), ("", second)], until: now).split(separator: "\n")
  return lines[0] == lines[1]
}
