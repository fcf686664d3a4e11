import SprocketCore

/// Where a ``ControlMenu`` is among the controls, and the change that is being made there.
final class MenuCursor {
  private let controls: Controls
  /// The controls that are listed. The menu's text is recorded, so those that a recording must not hold are left out.
  private let listed: [Int]
  private var place: Int?
  private var draft: MenuDraft?

  init(among controls: Controls) {
    self.controls = controls
    listed = controls.specs.indices.filter {
      controls.specs[$0].kind != .event && controls.specs[$0].disclosure == .full
    }
  }

  /// The control that is shown, or nil while the menu is closed.
  var control: Int? { place.map { listed[$0] } }

  var text: String? {
    guard let control else { return nil }
    let spec: ControlSpec = controls.specs[control]
    let value: String = spec.kind == .button ? "press" : spec.show(controls.values[control])
    return "\(spec.name)\n\(draft?.text ?? value)"
  }

  func turn(by steps: Int) {
    if draft != nil {
      draft?.turn(by: steps)
    } else if !listed.isEmpty {
      place = ((place ?? (steps > 0 ? -1 : 0)) + steps).wrapped(to: listed.count)
    }
  }

  func press() {
    guard let control else { return turn(by: 1) }
    guard var edited = draft.take() else {
      draft = MenuDraft(of: controls.specs[control], from: controls.values[control])
      return
    }
    if edited.moveToNextField() {
      draft = edited
    } else if let command = edited.command {
      // A refusal is counted and logged there, and the menu goes on showing the value that is in force.
      try? controls.set(control, to: command.utf8)
    }
  }

  func close() {
    (place, draft) = (nil, nil)
  }
}

extension Int {
  /// The same place on a circle of `count` places, from 0.
  func wrapped(to count: Int) -> Int { (self % count + count) % count }
}
