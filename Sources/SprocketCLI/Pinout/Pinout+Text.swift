import SprocketCore

extension Pinout {
  /// The drawing for a terminal. The user's pins have an arrow, so that they stand out without colour too.
  var text: String {
    let (labelWidth, noteWidth) = widths
    let margin = "".padded(to: noteWidth + labelWidth + 5)
    func flushRight(_ text: String, _ width: Int) -> String { "".padded(to: width - text.count) + text }

    var lines = [title.coloured(.bold)]
    for header in headers {
      lines += ["", "\(margin) \(header.name.coloured(.bold))", "\(margin)┌───────────┐"]
      for (left, right) in header.rows {
        var line =
          flushRight(left.note, noteWidth + 1).coloured(left.noteColour)
          + (left.use == nil ? "   " : " ▸ ").coloured(.marked)
        line +=
          flushRight(left.label, labelWidth).coloured(left.colour)
          + " │ \(flushRight("\(left.number)", 2)) \(left.dot) "
        line += "\(right?.dot ?? " ") \((right.map { "\($0.number)" } ?? "").padded(to: 2)) │"
        if let right {
          line += " " + right.label.padded(to: right.note.isEmpty ? 0 : labelWidth).coloured(right.colour)
          if !right.note.isEmpty {
            line += (right.use == nil ? "   " : " ◂ ").coloured(.marked) + right.note.coloured(right.noteColour)
          }
        }
        lines.append(line)
      }
      lines.append("\(margin)└───────────┘")
    }
    return (lines + (notes.isEmpty ? [] : [""]) + notes.map { $0.coloured(.dim) }).joined(separator: "\n")
  }
}

extension Pinout.Pin {
  fileprivate var colour: Colour { ["gpio": .green, "power": .red, "ground": .dim][kind] ?? .yellow }
  fileprivate var noteColour: Colour { use == nil ? .dim : .marked }
  /// Pin 1 is square, as its pad is on the board.
  fileprivate var dot: String { (number == 1 ? "■" : "●").coloured(use == nil ? colour : .marked) }
}
