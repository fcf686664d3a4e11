import FoundationEssentials
import Sprocket
import SprocketLinux

/// Prints a line on standard output.
func say(_ line: String = "") {
  StandardStream.output.write(line + "\n")
}

func say(json value: some Encodable, onOneLine: Bool = false) throws {
  let encoder = JSONEncoder()
  encoder.outputFormatting =
    onOneLine ? [.sortedKeys, .withoutEscapingSlashes] : [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
  say(String(decoding: try encoder.encode(value), as: UTF8.self))
}

enum Colour: String {
  case bold = "1"
  case dim = "2"
  case red = "31"
  case green = "32"
  case yellow = "33"
  case cyan = "36"
  case marked = "1;35"
}

extension String {
  /// The text in a colour, if standard output is a terminal that wants one.
  func coloured(_ colour: Colour) -> String {
    StandardStream.output.showsColour && !isEmpty ? "\u{1B}[\(colour.rawValue)m\(self)\u{1B}[0m" : self
  }
}

extension Flag {
  static let json: Flag = Flag("--json", help: "print JSON")
}
