import SprocketCore

/// A row of the screen, in pieces that each have a colour.
struct StyledLine {
  private var pieces: [(text: String, colour: Colour)]

  init(_ pieces: (String, Colour)...) {
    self.pieces = pieces
  }

  static func + (left: StyledLine, right: StyledLine) -> StyledLine {
    var line: StyledLine = left
    line.pieces += right.pieces
    return line
  }

  var width: Int { pieces.reduce(0) { $0 + $1.text.count } }

  /// A line that is too long ends in an ellipsis.
  func text(width: Int, inColour: Bool) -> String {
    let isCut: Bool = self.width > width && width > 0
    var room = isCut ? width - 1 : width
    return pieces.map { text, colour in
      let visible = String(text.prefix(max(room, 0)))
      room -= visible.count
      return inColour ? colour.paint(visible) : visible
    }.joined() + (isCut ? "…" : "")
  }
}
