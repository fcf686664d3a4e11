import Sprocket
import SprocketBoards
import SprocketLinux

extension Command {
  static let check: Command = Command(
    name: "check", operands: ["FILE"], summary: "check a wiring file, touching no hardware",
    details: "It exits 78 if the file has errors. To check the names and [app] against an app too, run APP --check.",
    flags: [.json]
  ) { arguments in
    let path = arguments.operands[0]
    let file = try WiringFile(reading: path, isLive: false)
    guard !arguments.wantsJSON else {
      try say(json: CheckResult(file))
      return file.report.hasErrors ? Fault.Kind.configuration.exitStatus : 0
    }
    let plan = try file.checked().plan
    if case let warnings = file.report.text, !warnings.isEmpty { StandardStream.error.write(warnings + "\n") }
    let board =
      file.board.map {
        file.isBoardAStandIn ? ", taking \"auto\" for \($0.titleWithArticle)" : " on \($0.titleWithArticle)"
      } ?? ""
    say("\(path.printable): \("ok".coloured(.green))\(board)")

    let rows: [(String, [String?])] =
      plan.pins.map { pin in
        (pin.name, pin.line.map { line in [file.board?.pin(at: line)?.title, "\(line)"] } ?? ["virtual"])
      }
      + plan.ports.map { ($0.name, ["\($0.device)", "\($0.baud) baud"]) }
    let width = rows.map(\.0.count).max() ?? 0
    for (name, parts) in rows { say("  \(name.padded(to: width))  \(parts.compactMap { $0 }.joined(separator: ", "))") }
    say("Only the app can check the names and [app]: APP --check --board \(path.printable)".coloured(.dim))
    return 0
  }
}

private struct CheckResult: Encodable {
  struct Finding: Encodable {
    let severity: String
    let line: Int?
    let column: Int?
    let message: String
    let fix: String
  }

  struct Pin: Encodable {
    let name: String
    let position: String?
    let chip: String?
    let line: Int?
    let isActiveLow: Bool
    let bias: String?
    let drive: String
    let safe: String
    let debounce: String
    let interlock: [String]
    let deadTime: String
    let maxOn: String?
  }

  struct Port: Encodable {
    let name: String
    let device: String
    let baud: Int
    let dataBits: Int
    let parity: String
    let stopBits: Int
    let flow: String
  }

  let ok: Bool
  let board: String?
  let diagnostics: [Finding]
  /// The mistakes in the board description that the file names.
  let boardErrors: String?
  let pins: [Pin]
  let ports: [Port]

  init(_ file: WiringFile) {
    ok = !file.report.hasErrors
    board = file.board?.name
    boardErrors = file.report.appendix
    diagnostics = file.report.diagnostics.map {
      Finding(
        severity: $0.isError ? "error" : "warning", line: $0.place?.line, column: $0.place?.column, message: $0.message,
        fix: $0.fix)
    }
    let plan = ok ? file.plan : HardwarePlan()
    pins = plan.pins.map { pin in
      Pin(
        name: pin.name, position: pin.line.flatMap { file.board?.pin(at: $0)?.position }, chip: pin.line?.chip,
        line: pin.line?.offset, isActiveLow: pin.isActiveLow, bias: pin.bias?.rawValue, drive: pin.drive.rawValue,
        safe: "\(pin.safe)", debounce: pin.debounce.written, interlock: pin.interlock, deadTime: pin.deadTime.written,
        maxOn: pin.maxOn?.written)
    }
    ports = plan.ports.map {
      Port(
        name: $0.name, device: "\($0.device)", baud: $0.baud, dataBits: $0.dataBits, parity: "\($0.parity)",
        stopBits: $0.stopBits, flow: $0.flowControl.rawValue)
    }
  }
}
