import Sprocket
import SprocketKinds

/// The two pins and the port of a self-test. They are read as a wiring file, so that every check of one applies.
struct SelfTestRig {
  let file: WiringFile
  let output: PinSpec
  let input: PinSpec
  let host: DeviceHost = DeviceHost()

  init(_ arguments: Arguments) throws {
    func string(_ text: String) -> String {
      "\"" + text.printable.replacing("\\", with: "\\\\").replacing("\"", with: "\\\"") + "\""
    }
    var lines = ["format = 1", "board = \"auto\""]
    for (name, word) in zip(["output", "input"], arguments.operands) {
      let place = arguments["--chip"].map { "chip = \(string($0)), line = " } ?? "pin = "
      lines.append("pins.\(name) = { \(place)\(string(word)) }")
    }
    if let uart = arguments["--uart"] {
      lines.append("ports.uart = { \(uart.hasPrefix("/") ? "device" : "uart") = \(string(uart)) }")
    }
    let machine = Machine.this(isLive: true)
    guard machine.board != nil || arguments["--chip"] != nil else {
      throw Fault(.usage, "this machine is \(machine.summary); give --chip LABEL, and two of its lines by number")
    }
    file = WiringFile(SourceFile(path: "self-test", text: lines.joined(separator: "\n")), on: machine)
    // What is only a warning in a wiring file, such as a pin of the UART, is reason enough not to drive a pin here.
    if let mistake = file.report.diagnostics.first {
      throw Fault(.usage, "\(mistake.message.replacing(" on line 3", with: "")); \(mistake.fix)")
    }
    (output, input) = (try file.pin(named: "output"), try file.pin(named: "input"))
    guard output.line != nil, input.line != nil else { throw Fault(.usage, "a self-test needs two real pins") }
  }

  /// A pin as the user sees it on the board.
  func title(of pin: PinSpec) -> String {
    pin.line.map { file.board?.pin(at: $0)?.title ?? $0.description } ?? pin.name
  }
}
