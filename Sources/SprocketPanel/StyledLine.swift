/// A row of the screen, in pieces that each have a colour.
struct StyledLine {
  enum Style: String {
    case plain = "0"
    case bold = "1"
    case dim = "2"
    case green = "32"
    case yellow = "33"
    case cyan = "36"
  }

  private let pieces: [(text: String, style: Style)]

  init(_ pieces: (String, Style)...) {
    self.pieces = pieces
  }

  func text(width: Int, inColour: Bool) -> String {
    var room = width
    return pieces.map { text, style in
      let visible = String(text.prefix(max(room, 0)))
      room -= visible.count
      return inColour && style != .plain ? "\u{1B}[\(style.rawValue)m\(visible)\u{1B}[0m" : visible
    }.joined()
  }
}
