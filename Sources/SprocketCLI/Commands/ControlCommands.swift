import Sprocket
import SprocketJSON
import SprocketLinux

extension Command {
  private static let appOperand: String =
    "APP is the name of a service, which needs sudo; of an app that you are running; or a socket's path."

  static let get: Command = Command(
    name: "get", operands: ["APP", "[NAME]"], summary: "show a running app's controls, or the value of one",
    details: appOperand + "\nA control that has no value yet prints 'unknown'.", flags: [.json]
  ) { arguments in
    let name: String? = arguments.operands.dropFirst().first
    let answer: JSON = try RunningApp(named: arguments.operands[0])
      .ask(JSON(["command": .string("get-controls"), "name": name.map(JSON.string)]))
    let controls: [ControlText] = answer.list("controls").map(ControlText.init)
    if name != nil, let one = controls.first {
      say(arguments.wantsJSON ? one.control.description : one.value)
    } else if arguments.wantsJSON {
      say(answer.description)
    } else {
      let width: Int = controls.map(\.name.count).max() ?? 0
      for control in controls { say("\(control.name.padded(to: width))  \(control.details)") }
      if controls.isEmpty { say("The app has no controls. Declare some in its wiring, such as with Control.reading.") }
    }
    return 0
  }

  static let set: Command = Command(
    name: "set", operands: ["APP", "NAME", "[VALUE]"], summary: "change a control of a running app, or press a button",
    details: appOperand + """

      It exits 1 and says why if the value is refused. Put -- before text that starts with a hyphen.
      """
  ) { arguments in
    // Use the raw bytes, so that the app can refuse text that is not UTF-8. `CommandLine.arguments` would repair it.
    let value: [UInt8]? = arguments.operands.dropFirst(2).first.map(ThisProcess.bytes(ofArgument:))
    _ = try RunningApp(named: arguments.operands[0]).ask(
      JSON([
        "command": .string("set-control"), "name": .string(arguments.operands[1]),
        "value": value.map { JSON(bytes: Array($0.prefix(ControlSpec.longestValueInBytes + 1))) },
      ]))
    return 0
  }
}
