/// Gathers what kinds find on this machine, for `sprocket doctor`.
public final class Examination {
  package struct Finding: Codable {
    package enum Verdict: String, Codable { case ok, note, problem }

    package let verdict: Verdict
    package let message: String
    package let fix: String?

    /// The finding as it is printed. `mark` may colour its first word.
    package func text(mark: (String) -> String = { $0 }) -> String {
      mark(verdict.rawValue.padded(to: 9)) + message.printable + (fix.map { "\n         fix: \($0.printable)" } ?? "")
    }
  }

  /// The machine's own hardware.
  public let host: DeviceHost = DeviceHost()
  /// The board that this machine is, if it is a known one.
  public let board: BoardDescription?
  package private(set) var findings: [Finding] = []
  /// The name of a running app that is about to be replaced, so that what it holds counts as free.
  package let predecessor: String?
  /// Whether one of the problems would keep an app from starting at all.
  package private(set) var refusesStart: Bool = false

  /// Examines the devices of a plan, whatever their kinds. With none, it examines whatever there is of these kinds.
  package init(of plan: HardwarePlan?, kinds: [any DeviceKind.Type], replacing predecessor: String? = nil) {
    self.predecessor = predecessor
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

  /// Reports a problem that makes an app refuse to start, unlike a missing port, which it waits for.
  package func obstacle(_ causeAndFix: String) {
    problem(causeAndFix)
    refusesStart = true
  }
}
