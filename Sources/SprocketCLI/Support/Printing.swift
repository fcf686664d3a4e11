import Sprocket
import SprocketJSON
import SprocketLinux

/// Prints a line on standard output.
func say(_ line: String = "") {
  StandardStream.output.write(line + "\n")
}

func say(json value: some Encodable) throws {
  say(try JSON(encoding: value).description)
}

extension String {
  /// The text in a colour, if standard output is a terminal that wants one.
  func coloured(_ colour: Colour) -> String {
    StandardStream.output.showsColour ? colour.paint(self) : self
  }
}

extension Flag {
  static let json: Flag = Flag("--json", help: "print JSON")
}
