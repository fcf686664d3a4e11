import Sprocket
import SprocketBoards
import SprocketLinux

extension Command {
  static let doctor: Command = Command(
    name: "doctor", summary: "look for what would keep an app from its pins and ports",
    details:
      "With a wiring file it looks at that file's pins and ports. It drives nothing, and exits 1 if it finds a problem.",
    flags: [.board, .json]
  ) { arguments in
    var doctor = Doctor()
    doctor.examine(try arguments.wiringPath.map { try WiringFile(reading: $0, isLive: true).checked().plan })
    if arguments.wantsJSON {
      try say(json: doctor.findings)
    } else {
      for finding in doctor.findings {
        let colour: Colour = finding.verdict == .ok ? .green : finding.verdict == .note ? .yellow : .red
        say(finding.verdict.rawValue.padded(to: 9).coloured(colour) + finding.message.printable)
        if let fix = finding.fix { say("         fix: \(fix.printable)") }
      }
    }
    return doctor.findings.contains { $0.verdict == .problem } ? 1 : 0
  }
}

private struct Doctor {
  struct Finding: Encodable {
    enum Verdict: String, Encodable { case ok, note, problem }

    let verdict: Verdict
    let message: String
    let fix: String?
  }

  private let hardware: Hardware = .linux(consumer: "sprocket")
  private let machine: Machine = .this(isLive: true)
  private(set) var findings: [Finding] = []

  mutating func examine(_ plan: HardwarePlan?) {
    let isKnown = machine.board != nil
    add(
      isKnown ? .ok : .note, "this machine is \(machine.summary)",
      fix: isKnown ? nil : "give pins by 'chip' and 'line', or write a board description")
    if let plan { examinePins(plan.pins) } else { examineChips() }

    let processes = Processes()
    let devices = plan.map { plan in plan.ports.compactMap { locate($0) } } ?? FoundPort.all(on: hardware).map(\.device)
    for device in devices { examinePort(device, among: processes) }
    guard !devices.isEmpty else { return }
    let isProbed = devices.contains { Udev.property("ID_MM_DEVICE_IGNORE", ofDeviceAt: $0) != "1" }
    if isProbed, processes.contains("ModemManager") {
      add(
        .problem, "ModemManager is running, and sends AT commands to new serial ports",
        fix: "sudo systemctl disable --now ModemManager, or give the port ENV{ID_MM_DEVICE_IGNORE}=\"1\" in a udev rule"
      )
    }
    if processes.contains("brltty") {
      add(
        .problem, "brltty is running, and takes some USB adapters for braille displays",
        fix: "sudo apt remove brltty, unless you use one")
    }
  }

  private mutating func examineChips() {
    let (chips, unreadable) = hardware.gpio.chips()
    for fault in unreadable { add(problem: fault) }
    if chips.isEmpty, unreadable.isEmpty {
      add(.note, "there is no GPIO chip", fix: "run on the board, or use an app's --simulate")
    }
    let board = machine.board
    for chip in chips {
      add(.ok, "\(chip.path) is '\(chip.label)', with \(chip.lineCount) lines")
      for offset in 0..<chip.lineCount {
        guard let holder = try? hardware.gpio.holder(of: offset, on: chip) else { continue }
        let pin = [chip.label, chip.parent].lazy.compactMap {
          $0.flatMap { board?.pin(at: LineAddress(chip: $0, offset: offset)) }
        }.first
        // A known board's own lines, which reach no header, are nobody's concern.
        guard board == nil || pin != nil else { continue }
        add(
          .note, "\(pin?.title ?? "\(chip.label) line \(offset)") is held by '\(holder)'",
          fix: "to use it, stop that program or remove that overlay")
      }
    }
  }

  private mutating func examinePins(_ pins: [PinSpec]) {
    let finder = LineFinder(gpio: hardware.gpio)
    for pin in pins where pin.line != nil {
      do {
        try finder.checkIsFree(pin)
        add(.ok, "\(pin.title) is free")
      } catch {
        add(problem: error)
      }
    }
  }

  private mutating func locate(_ port: PortSpec) -> String? {
    do {
      let path = try hardware.serial.locate(port.device)
      if Paths.status(of: path) != nil { return path }
    } catch .refused(let reason) {
      add(problem: Fault(.other, "port '\(port.name)': \(reason)"))
      return nil
    } catch {}
    let setup = machine.board?.uarts.first { $0.device.map(PortSpec.Device.path) == port.device }?.setup
    add(
      .problem, "port '\(port.name)': \(port.device) is not there",
      fix: setup ?? "plug it in; 'sprocket ports' lists what is there")
    return nil
  }

  /// It is not opened, since that alone would reset an Arduino.
  private mutating func examinePort(_ path: String, among processes: Processes) {
    let count = findings.count
    let device = Paths.resolve(path) ?? path
    let name = String(device.dropFirst("/dev/".count))
    if let error = Paths.obstacle(toUsing: device) {
      add(problem: Fault(.other, Paths.explain(error, opening: device, usualGroup: "dialout")))
    }
    if Processes.kernelConsoles.contains(name) {
      add(
        .problem, "the kernel writes its messages to \(device)",
        fix: "remove that console= from the kernel's command line (on a Pi, in cmdline.txt)")
    }
    for holder in processes.holding(device) {
      let isLogin = holder.name.hasSuffix("getty") || holder.name == "login"
      add(
        .problem, "\(isLogin ? "a login console" : "'\(holder.name)'") (process \(holder.id)) has \(device) open",
        fix: isLogin ? "sudo systemctl mask --now serial-getty@\(name).service" : "stop it")
    }
    if findings.count == count { add(.ok, "\(path) can be used") }
  }

  private mutating func add(_ verdict: Finding.Verdict, _ message: String, fix: String? = nil) {
    findings.append(Finding(verdict: verdict, message: message, fix: fix))
  }

  /// A fault gives its cause, and then its fix after a semicolon.
  private mutating func add(problem error: any Error) {
    let parts = "\(error)".split(separator: ";", maxSplits: 1).map(\.trimmed)
    add(.problem, parts.first ?? "", fix: parts.dropFirst().first)
  }
}
