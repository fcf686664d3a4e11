import SprocketCore
import SprocketSimulation

extension Panel {
  /// Changes a control as `sprocket set` would. While a value is being typed, every key goes to it.
  /// - Returns: Whether the key was for the control.
  /// - Throws: The control's refusal.
  func change(control index: Int, with key: Key) throws -> Bool {
    let controls: Controls = run.simulation.loop.controls
    let (spec, value, item): (ControlSpec, ControlValue, Item) = (
      controls.specs[index], controls.values[index], .control(index)
    )
    guard spec.isSettable else { return false }
    var text: String?
    switch (key, spec.kind) {
    case _ where state.drafts[item] != nil:
      if key == .escape { state.drafts[item] = nil } else { text = edit(item, with: key) }
    case (.character("["), _): text = spec.neighbour(of: value, up: false)
    case (.character("]"), _), (.enter, .choice), (.character(" "), .choice): text = spec.neighbour(of: value, up: true)
    case (.enter, .switch), (.character(" "), .switch): text = value == .flag(true) ? "off" : "on"
    case (.enter, .button), (.character(" "), .button): text = ""
    case (.enter, _): state.drafts[item] = ""
    default: return false
    }
    if let text { try controls.set(index, to: text.utf8) }
    return true
  }
}

extension ControlSpec {
  /// The number that is one step away, or the next choice. Nil for any other kind of control.
  fileprivate func neighbour(of value: ControlValue, up: Bool) -> String? {
    if kind == .choice {
      let place: Int? = choices.firstIndex(of: value.description)
      return choices[place.map { ($0 + (up ? 1 : choices.count - 1)) % choices.count } ?? 0]
    }
    guard let range, let step else { return nil }
    // Rounded, so that steps of 0.1 do not gather digits.
    let moved: Double = (((value.number ?? range.lowerBound) + (up ? step : -step)) * 1e6).rounded() / 1e6
    return ControlValue.number(min(max(moved, range.lowerBound), range.upperBound)).description
  }
}
