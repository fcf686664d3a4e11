/// Gathers what kinds find on this machine, for `sprocket doctor`.
public final class Examination {
  package struct Finding: Codable {
    package enum Verdict: String, Codable { case ok, note, problem }

    package let verdict: Verdict
    package let message: String
    package let fix: String?
  }

  /// The machine's own hardware.
  public let host: DeviceHost = DeviceHost()
  /// The board that this machine is, if it is a known one.
  public let board: BoardDescription?
  package private(set) var findings: [Finding] = []

  /// Examines the devices of a plan, whatever their kinds. With none, it examines whatever there is of these kinds.
  package init(of plan: HardwarePlan?, kinds: [any DeviceKind.Type]) {
    let machine = Machine.this(isLive: true)
    board = machine.board
    let summary = "this machine is \(machine.summary)"
    if board == nil {
      note(summary, fix: "give pins by 'chip' and 'line', or write a board description")
    } else {
      ok(summary)
    }
    func examine<Kind: DeviceKind>(_ kind: Kind.Type) { kind.examine(plan?.devices(of: kind), self) }
    for kind in (kinds + (plan?.kinds ?? [])).unique { examine(kind) }
  }

  /// Something is as it should be.
  public func ok(_ message: String) {
    findings.append(Finding(verdict: .ok, message: message, fix: nil))
  }

  /// Something may be in the way.
  public func note(_ message: String, fix: String) {
    findings.append(Finding(verdict: .note, message: message, fix: fix))
  }

  /// Something is in the way.
  public func problem(_ message: String, fix: String) {
    findings.append(Finding(verdict: .problem, message: message, fix: fix))
  }

  /// The same, from text that gives the cause and then, after a semicolon, the fix, as a `Fault` does.
  public func problem(_ causeAndFix: String) {
    let parts = causeAndFix.split(separator: ";", maxSplits: 1).map(\.trimmed)
    findings.append(Finding(verdict: .problem, message: parts.first ?? "", fix: parts.dropFirst().first))
  }
}
