import Sprocket
import SprocketKinds

extension Command {
  static let doctor: Command = Command(
    name: "doctor", summary: "look for what would keep an app from its devices",
    details:
      "With a wiring file it looks at that file's devices. It drives nothing, and exits 1 if it finds a problem.",
    flags: [.board, .app, .json]
  ) { arguments in
    guard arguments.wiringPath != nil || arguments["--app"] == nil else {
      throw Fault(.usage, "--app needs a wiring file; add --board FILE")
    }
    let findings =
      try arguments.wiringPath.flatMap { try arguments.appDescription(wiring: $0, examines: true) }?.findings
      ?? arguments.wiringPath.map {
        let file = try WiringFile(reading: $0, on: .this(isLive: true)).checked()
        return Examination.of(file.plan, kinds: knownKinds, directions: PinDirections(of: file)).findings
      } ?? Examination(of: nil, kinds: knownKinds).findings
    if arguments.wantsJSON {
      try say(json: findings)
    } else {
      for finding in findings {
        let colour: Colour = finding.verdict == .ok ? .green : finding.verdict == .note ? .yellow : .red
        say(finding.text { $0.coloured(colour) })
      }
    }
    return findings.contains { $0.verdict == .problem } ? 1 : 0
  }
}
