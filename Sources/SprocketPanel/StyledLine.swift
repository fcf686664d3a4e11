import SprocketCore

/// A row of the screen, in pieces that each have a colour.
struct StyledLine {
  private let pieces: [(text: String, colour: Colour)]

  init(_ pieces: (String, Colour)...) {
    self.pieces = pieces
  }

  func text(width: Int, inColour: Bool) -> String {
    var room = width
    return pieces.map { text, colour in
      let visible = String(text.prefix(max(room, 0)))
      room -= visible.count
      return inColour ? colour.paint(visible) : visible
    }.joined()
  }
}
