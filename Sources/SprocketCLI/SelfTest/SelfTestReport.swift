import Sprocket
import SprocketKinds

/// What one check found.
struct Outcome {
  enum Verdict: String, Encodable { case ok, failed, skipped }

  let verdict: Verdict
  let detail: String

  init(_ verdict: Verdict, _ detail: String) {
    (self.verdict, self.detail) = (verdict, detail)
  }
}

/// Runs the checks of a self-test, and keeps their results. These hold no host name or serial number, so users can
/// share them.
struct SelfTestReport: Encodable {
  private struct Check: Encodable {
    let name: String
    let verdict: Outcome.Verdict
    let detail: String
  }

  private let system: [String]
  private var checks: [Check] = []

  init(_ rig: SelfTestRig) throws {
    system = Self.describe(rig)
    try ThisProcess.guardAgainstCrashes()
    let loop = try PinLoop(rig)
    defer { loop.letGo() }
    run("bias", loop.checkBias)
    run("levels", loop.checkLevels)
    let isJoined = checks.last?.verdict == .ok
    let withoutWire = { Outcome(.skipped, "it needs the levels to be right") }
    run("edges", isJoined ? loop.checkEdges : withoutWire)
    run("crash", isJoined ? loop.checkCrash : withoutWire)
    run("uart") {
      try rig.file.plan.ports.first.map { try UARTLoop($0, rig).check() } ?? Outcome(.skipped, "there is no --uart")
    }
  }

  var hasFailed: Bool { checks.contains { $0.verdict == .failed } }

  var text: String {
    let rows = checks.map { $0.name.padded(to: 8) + $0.verdict.rawValue.padded(to: 9) + $0.detail }
    return (system + [""] + rows + ["", hasFailed ? "The self-test failed." : "The self-test passed."])
      .map(\.printable).joined(separator: "\n")
  }

  private mutating func run(_ name: String, _ check: () throws -> Outcome) {
    let outcome: Outcome
    do {
      outcome = try check()
    } catch DeviceError.refused(let reason) {
      outcome = Outcome(.failed, reason)
    } catch {
      outcome = Outcome(.failed, "\(Fault(error))")
    }
    checks.append(Check(name: name, verdict: outcome.verdict, detail: outcome.detail))
  }

  private static func describe(_ rig: SelfTestRig) -> [String] {
    func text(at path: String) -> String { (try? SourceFile(reading: path, faultKind: .other).text) ?? "" }
    let release = text(at: "/etc/os-release").split(separator: "\n").first { $0.hasPrefix("PRETTY_NAME=") }
    let machine = Machine.this(isLive: true)
    let libraries = text(at: "/proc/self/maps").split(separator: "\n").map { String($0).lastPathPart }
    return [
      "Sprocket \(sprocketVersion), on \(machine.summary)"
        + (machine.board == nil ? "" : " (\(machine.compatible.joined(separator: " ")))"),
      "\(release?.drop { $0 != "=" }.dropFirst().filter { $0 != "\"" } ?? "An unknown system"), "
        + "Linux \(text(at: "/proc/sys/kernel/osrelease").trimmed), "
        + (libraries.first { $0.hasPrefix("libgpiod") } ?? "libgpiod"),
      "The output is \(rig.title(of: rig.output)), and the input \(rig.title(of: rig.input)).",
    ]
  }
}
