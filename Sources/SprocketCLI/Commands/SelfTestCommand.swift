import Sprocket
import SprocketKinds

extension Command {
  static let selfTest: Command = Command(
    name: "self-test", operands: ["OUTPUT", "INPUT"],
    summary: "test this board through two pins that a wire joins, and print a report",
    details: """
      Join two free header pins with a wire, and name them: sprocket self-test GPIO17 GPIO27
      It checks bias, levels, edges and the safe state after a crash. With --uart, join TX to RX too.
      It drives only OUTPUT and that UART, and leaves both pins as inputs. It exits 1 if a check fails.
      """,
    flags: [
      Flag("--uart", value: "UART", help: "test this too: header, a name such as uart3, or a path"),
      Flag("--chip", value: "LABEL", help: "on a board that is not known: OUTPUT and INPUT are lines of this chip"),
      .json,
    ]
  ) { arguments in
    let report = try SelfTestReport(SelfTestRig(arguments))
    if arguments.wantsJSON { try say(json: report) } else { say(report.text) }
    return report.hasFailed ? 1 : 0
  }
}
