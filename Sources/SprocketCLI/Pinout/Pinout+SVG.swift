extension Pinout {
  private static let pitch: Int = 26
  /// The width of a character of the font, rounded up.
  private static let advance: Int = 8

  /// The drawing as a picture that needs no other file.
  var svg: String {
    let (labelWidth, noteWidth) = widths
    let noteOffset = 46 + labelWidth * Self.advance
    let half = noteOffset + noteWidth * Self.advance + 24
    let width = max(2 * half * headers.count, (notes.map(\.count).max() ?? 0) * 7 + 32, title.count * 11 + 32)
    let bottom = 84 + (headers.map(\.rows.count).max() ?? 0) * Self.pitch
    let height = bottom + 24 + notes.count * 16

    var parts = [Self.text(title, x: width / 2, y: 32, #"text-anchor="middle" font-size="18" font-weight="bold""#)]
    for (index, header) in headers.enumerated() {
      let centre = width / 2 + (2 * index + 1 - headers.count) * half
      parts.append(Self.text(header.name, x: centre, y: 64, #"text-anchor="middle" font-weight="bold""#))
      parts.append(
        ##"<rect x="\##(centre - 30)" y="74" width="60" height="\##(header.rows.count * Self.pitch + 8)" rx="5" fill="#24292f"/>"##
      )
      for (row, (left, right)) in header.rows.enumerated() {
        let y = 91 + row * Self.pitch
        parts += Self.shapes(of: left, centre: centre, side: -1, y: y, noteOffset: noteOffset)
        if let right { parts += Self.shapes(of: right, centre: centre, side: 1, y: y, noteOffset: noteOffset) }
      }
    }
    parts += notes.enumerated().map {
      Self.text($1, x: 16, y: bottom + 22 + $0 * 16, ##"font-size="11" fill="#57606a""##)
    }
    return """
      <svg xmlns="http://www.w3.org/2000/svg" width="\(width)" height="\(height)" viewBox="0 0 \(width) \(height)" \
      font-family="DejaVu Sans Mono, monospace" font-size="13" role="img">
      <title>\(Self.escaped(title))</title>
      <rect width="\(width)" height="\(height)" fill="white"/>
      \(parts.joined(separator: "\n"))
      </svg>
      """
  }

  /// `side` is -1 for the left and 1 for the right.
  private static func shapes(of pin: Pin, centre: Int, side: Int, y: Int, noteOffset: Int) -> [String] {
    let colour =
      pin.use != nil ? "#a626c9" : ["gpio": "#1a7f37", "power": "#cf222e", "ground": "#57606a"][pin.kind] ?? "#9a6700"
    let (x, anchor) = (centre + side * 14, "text-anchor=\"\(side < 0 ? "end" : "start")\"")
    var shapes = [
      #"<rect x="\#(x - 11)" y="\#(y - 11)" width="22" height="22" rx="\#(pin.number == 1 ? 2 : 11)" fill="\#(colour)"/>"#,
      text("\(pin.number)", x: x, y: y + 4, #"text-anchor="middle" font-size="11" fill="white""#),
      text(pin.label, x: centre + side * 38, y: y + 5, "\(anchor) fill=\"\(colour)\""),
    ]
    let noteX = centre + side * (noteOffset + 6)
    if pin.use != nil {
      let tagWidth = pin.note.count * advance + 12
      let tagX = side < 0 ? noteX + 6 - tagWidth : noteX - 6
      shapes.append(#"<rect x="\#(tagX)" y="\#(y - 10)" width="\#(tagWidth)" height="21" rx="4" fill="\#(colour)"/>"#)
    }
    let style = pin.use == nil ? ##"fill="#6e7781""## : #"fill="white" font-weight="bold""#
    return shapes + (pin.note.isEmpty ? [] : [text(pin.note, x: noteX, y: y + 5, "\(anchor) \(style)")])
  }

  private static func text(_ content: String, x: Int, y: Int, _ attributes: String) -> String {
    #"<text x="\#(x)" y="\#(y)" \#(attributes)>\#(escaped(content))</text>"#
  }

  private static func escaped(_ text: String) -> String {
    text.unicodeScalars.map { scalar in
      scalar.properties.isNoncharacterCodePoint
        ? "?" : ["&": "&amp;", "<": "&lt;", ">": "&gt;"][scalar] ?? String(scalar)
    }.joined()
  }
}
