/// How much of a wire a recording holds.
package enum Disclosure: Comparable, Sendable {
  case nothing, redacted, full
}

extension Wiring {
  /// The same wires, whose events and bytes a recording notes without their content, and whose pins it leaves out.
  ///
  /// What the reducer puts in the frame is still recorded. Leave a secret out of the frame's `CodingKeys` too.
  public func redacted() -> WireGroup<Frame, Event> { disclosing(.redacted) }

  /// The same wires, left out of a recording but for what their events change in the frame.
  public func unrecorded() -> WireGroup<Frame, Event> { disclosing(.nothing) }

  private func disclosing(_ limit: Disclosure) -> WireGroup<Frame, Event> {
    var group = wires
    for index in group.blueprints.indices {
      group.blueprints[index].disclosure = min(group.blueprints[index].disclosure, limit)
    }
    return group
  }
}
