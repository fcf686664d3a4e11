import SprocketCore

/// The recent past of one pin, in equal slices of time, so that its size does not depend on how fast the pin moves.
package struct Waveform {
  package static let slice: Duration = .milliseconds(100)
  private static let length: Int = 400

  private enum Cell: Character {
    case off = "▁"
    case on = "█"
    /// It changed more than once within the slice.
    case busy = "▒"
  }

  private var past: [Cell] = []
  private var current: Int64 = 0
  private var changesInCurrent: Int = 0
  private var isOn: Bool = false

  package init() {}

  package mutating func record(isOn: Bool, at elapsed: Duration) {
    advance(to: elapsed)
    if isOn != self.isOn { changesInCurrent += 1 }
    self.isOn = isOn
  }

  /// The last `width` slices up to `elapsed`, newest on the right.
  package func text(at elapsed: Duration, width: Int) -> String {
    var copy = self
    copy.advance(to: elapsed)
    let cells = (copy.past + [copy.currentCell]).suffix(max(width, 0))
    return String(repeating: " ", count: max(width, 0) - cells.count) + String(cells.map(\.rawValue))
  }

  private var currentCell: Cell { changesInCurrent > 1 ? .busy : isOn ? .on : .off }

  private mutating func advance(to elapsed: Duration) {
    let slice = elapsed.clampedNanoseconds / Self.slice.clampedNanoseconds
    guard slice > current else { return }
    past.append(currentCell)
    changesInCurrent = 0
    past += repeatElement(currentCell, count: Int(min(slice - current - 1, Int64(Self.length))))
    past = past.suffix(Self.length)
    current = slice
  }
}
