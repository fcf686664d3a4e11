import SprocketCore
import SprocketDrivers

// What can be wrong with a file whose tables are each right.
extension WiringFile {
  func checkForSharing() {
    reportSharing(pins.map { pin in (pin.spec.name, pin.place, pin.spec.line.map(describe)) }, of: "pin")
    reportSharing(ports.map { ($0.spec.name, $0.place, $0.hasDevice ? $0.spec.device.description : nil) }, of: "device")
  }

  private func describe(_ line: LineAddress) -> String {
    board?.pin(at: line)?.title ?? line.description
  }

  private func reportSharing(_ users: [(name: String, place: Place, target: String?)], of what: String) {
    var first: [String: (name: String, place: Place)] = [:]
    for case (let name, let place, let target?) in users {
      let identity = what == "pin" ? target.lowercased() : target
      guard let other = first[identity] else {
        first[identity] = (name, place)
        continue
      }
      report.error(
        at: place, "\(name.quoted) and \(other.name.quoted) on line \(other.place.line) are both \(target)",
        fix: "give each its own \(what)")
    }
  }

  func checkGuards() {
    let names = Set(pins.map { $0.spec.name.lowercased() })
    let partnered = Set(pins.flatMap(\.spec.interlock).map { $0.lowercased() })
    for pin in pins {
      for (name, place) in pin.partners where !names.contains(name.lowercased()) || name.isSameName(as: pin.spec.name) {
        let others = pins.lazy.map(\.spec.name).filter { $0 != pin.spec.name }
        report.error(
          at: place,
          "\(pin.spec.name.quoted) is interlocked with \(name.quoted), which is not another pin in this file",
          fix: name.nearest(in: others).map { "did you mean \($0.quoted)?" } ?? "name another [pins.NAME] table")
      }
      let isInterlocked = !pin.partners.isEmpty || partnered.contains(pin.spec.name.lowercased())
      if pin.spec.deadTime > .zero, !isInterlocked {
        report.error(
          at: pin.place, "\(pin.spec.name.quoted) has a dead time but no interlock", fix: "add interlock = \"NAME\"")
      }
      if isInterlocked || pin.spec.maxOn != nil, pin.spec.safe != .off {
        report.error(
          at: pin.place, "\(pin.spec.name.quoted) has a guard, which nothing enforces once the app has stopped",
          fix: "make it safe = \"off\"")
      }
    }
  }
}
