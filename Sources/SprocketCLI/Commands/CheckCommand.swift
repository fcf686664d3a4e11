import Sprocket
import SprocketKinds

extension Command {
  static let check: Command = Command(
    name: "check", operands: ["FILE"], summary: "check a wiring file, touching no hardware",
    details: "It exits 78 if the file has errors. With --app, the names and [app] are checked against that app too.",
    flags: [.app, .json]
  ) { arguments in
    let path = arguments.operands[0]
    let file = try WiringFile(reading: path, on: .this(isLive: false), skipsOtherKinds: arguments["--app"] != nil)
    let app = file.report.hasErrors ? nil : try arguments.appDescription(wiring: path)
    let others = app?.devices.filter { device in !knownKinds.contains { $0.section == device.kind } } ?? []
    guard !arguments.wantsJSON else {
      try say(json: CheckResult(file, others: others))
      return file.report.hasErrors ? Fault.Kind.configuration.exitStatus : 0
    }
    let plan = try file.checked().plan
    if case let warnings = file.report.text, !warnings.isEmpty { StandardStream.error.write(warnings + "\n") }
    let board =
      file.board.map {
        file.isBoardAStandIn ? ", taking \"auto\" for \($0.titleWithArticle)" : " on \($0.titleWithArticle)"
      } ?? ""
    say("\(path.printable): \("ok".coloured(.green))\(board)")

    let rows =
      plan.devices.map { ($0.name, $0.summary(on: file.board)) } + others.map { ($0.name.printable, $0.summary) }
    let width = rows.map(\.0.count).max() ?? 0
    for (name, summary) in rows { say("  \(name.padded(to: width))  \(summary.printable)") }
    if app == nil {
      say("Only the app can check the names and [app]: APP --check --board \(path.printable)".coloured(.dim))
    }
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
    let minOff: String
    let requires: [String]
    let offWhen: [String]
  }

  struct Device: Encodable {
    let kind: String
    let name: String
    let summary: String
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
  /// Of every kind. Scripts rely on the two lists above.
  let devices: [Device]

  init(_ file: WiringFile, others: [AppDescription.Device]) {
    ok = !file.report.hasErrors
    board = file.board?.name
    boardErrors = file.report.appendix
    diagnostics = file.report.diagnostics.map {
      Finding(
        severity: $0.isError ? "error" : "warning", line: $0.place?.line, column: $0.place?.column, message: $0.message,
        fix: $0.fix)
    }
    let plan = ok ? file.plan : HardwarePlan()
    devices =
      plan.devices.map { Device(kind: type(of: $0).section, name: $0.name, summary: $0.summary(on: file.board)) }
      + others.map { Device(kind: $0.kind, name: $0.name, summary: $0.summary) }
    pins = plan.pins.map { pin in
      Pin(
        name: pin.name, position: pin.line.flatMap { file.board?.pin(at: $0)?.position }, chip: pin.line?.chip,
        line: pin.line?.offset, isActiveLow: pin.isActiveLow, bias: pin.bias?.rawValue, drive: pin.drive.rawValue,
        safe: "\(pin.safe)", debounce: pin.debounce.written, interlock: pin.interlock, deadTime: pin.deadTime.written,
        maxOn: pin.maxOn?.written, minOff: pin.minOff.written, requires: pin.requires, offWhen: pin.offWhen)
    }
    ports = plan.ports.map {
      Port(
        name: $0.name, device: "\($0.device)", baud: $0.baud, dataBits: $0.dataBits, parity: "\($0.parity)",
        stopBits: $0.stopBits, flow: $0.flowControl.rawValue)
    }
  }
}
