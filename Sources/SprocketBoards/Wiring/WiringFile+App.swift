import SprocketCore
import SprocketDrivers

// Whether a file fits an app.
extension WiringFile {
  /// Adds to the report whatever keeps the file from serving these claims.
  package func check(against claims: [Claim]) {
    guard settings != nil else { return }
    let kinds = Dictionary(claims.filter { $0.kind != .port }.map { ($0.name.lowercased(), $0.kind) }) { first, _ in
      first
    }
    compare(pins.map { ($0.spec.name, $0.place) }, with: claims.filter { $0.kind != .port }, section: "pins")
    compare(ports.map { ($0.spec.name, $0.place) }, with: claims.filter { $0.kind == .port }, section: "ports")

    for pin in pins {
      guard let kind = kinds[pin.spec.name.lowercased()] else { continue }
      var role: String { "the app uses \(pin.spec.name.quoted) as an \(kind)" }
      for entry in kind == .input ? pin.outputKeys : pin.inputKeys {
        report.warning(at: entry.keyPlace, "\(entry.key.quoted) does nothing, because \(role)", fix: "remove it")
      }
      if kind == .output, let caution = board?.outputCaution, let line = pin.spec.line, board?.pin(at: line) != nil {
        report.warning(
          at: pin.place, "output \(pin.spec.name.quoted): \(caution)", fix: "try it with 'sprocket pins test'")
      }
      // A guard that does nothing is worse than none, so these are errors.
      for entry in pin.guardKeys where kind == .input {
        report.error(at: entry.keyPlace, "\(entry.key.quoted) guards outputs, but \(role)", fix: "remove it")
      }
      for (name, place) in pin.partners where kinds[name.lowercased()] == .input {
        report.error(at: place, "an interlock is between outputs, but \(name.quoted) is an input", fix: "remove it")
      }
    }
  }

  private func compare(_ given: [(name: String, place: Place)], with claims: [Claim], section: String) {
    let wanted = Set(claims.map { $0.name.lowercased() })
    let present = Set(given.map { $0.name.lowercased() })
    let unused = given.filter { !wanted.contains($0.name.lowercased()) }
    for claim in claims where !present.contains(claim.name.lowercased()) {
      let guess = claim.name.nearest(in: unused.map(\.name))
      let example = section == "pins" ? "pin = \"virtual\"" : "device = \"/dev/ttyUSB0\""
      report.error(
        at: unused.first { $0.name == guess }?.place,
        "the app needs \(claim.kind) \(claim.name.quoted), which is not here",
        fix: guess.map { "did you mean \(claim.name.quoted) instead of \($0.quoted)?" }
          ?? "add [\(section).\(claim.name)] with, for example, \(example)")
    }
    for (name, place) in unused {
      report.warning(at: place, "the app never uses \(name.quoted)", fix: "remove it, or check its spelling")
    }
  }
}
