import SprocketCore
import SprocketSimulation

// What each key does. docs/running.md lists them.
extension Panel {
  private static let speeds: [Int64] = [1, 10, 60, 600, 3600]
  private static let longestDraft: Int = 4096

  func handle(_ key: Key) {
    state.complaint = nil
    do {
      switch (key, state.selection) {
      case (_, .control(let index)) where try change(control: index, with: key): break
      case (.next, _), (.previous, _), (.escape, _), (.home, _), (.end, _): select(by: key)
      case (.pageUp, _), (.pageDown, _): scroll(down: key == .pageDown)
      case (.left, _): fold()
      case (.right, let item?): state.isOpen[item] = true
      case (.release, .input(let name)), (.release, .device(let name)): try board.release(name)
      case (_, .device(let name)): try type(key, into: board.port(name))
      case (.character(" "), .input(let name)): press(try board.input(name))
      case (.enter, let item?), (.character(" "), let item?): try toggle(item)
      case (.character(let character), _): try obey(character)
      default: break
      }
    } catch {
      state.complaint = "\(error)"
    }
    // A section's heading can be selected only while it is folded.
    if case .section = state.selection, let section = state.selection, state.isOpen[section] == true {
      let rows: [PanelRow] = layout.rows
      state.selection = rows.first { $0.parent == section }?.item ?? layout.items.first
    }
  }

  private func obey(_ character: Character) throws {
    let pace: Pace = run.pace
    switch character {
    case "q": run.simulation.loop.requestStop(status: 0)
    case "p": run.set(speed: pace.speed, isPaused: !pace.isPaused)
    case "s": run.step(by: Waveform.slice * pace.speed)
    case "+", "=": set(speed: Self.speeds.first { $0 > pace.speed } ?? pace.speed)
    case "-": set(speed: Self.speeds.last { $0 < pace.speed } ?? pace.speed)
    case "o": state.isOpen[.section(.outputs)] = state.isOpen[.section(.outputs)] == false
    case "z": foldAll()
    default:
      if let number = Int(String(character)), board.inputs.indices.contains(number - 1) {
        press(board.inputs[number - 1])
      } else if let index = PanelBody.faultKeys.firstIndex(of: character),
        let fault = board.world?.faults.dropFirst(index).first
      {
        try toggle(.fault(fault.name))
      }
    }
  }

  private func set(speed: Int64) {
    state.noteSpeed(speed, at: run.simulation.now)
    run.set(speed: speed, isPaused: run.pace.isPaused)
  }

  // MARK: Moving about

  private func select(by key: Key) {
    let layout: PanelLayout = layout
    let items: [Item] = layout.items
    let index: Int? = state.selection.flatMap(items.firstIndex)
    func isDevice(_ item: Item) -> Bool { if case .device = item { true } else { false } }
    state.selection =
      switch (key, index) {
      case (.next, let index?): items[(index + 1) % items.count]
      // The frame can be long, and the devices are above it.
      case (.previous, 0): items.last(where: isDevice) ?? items.last
      case (.previous, let index?): items[index - 1]
      case (.escape, _): items.first { !isDevice($0) }
      case (.end, _): items.last
      default: items.first
      }
    (state.top, state.followsSelection) = (layout.top, true)
  }

  /// Scrolls by a page. If the selected row goes out of sight, one that is in sight is selected, if there is any.
  private func scroll(down: Bool) {
    let before: PanelLayout = layout
    (state.top, state.followsSelection) = (before.top + max(before.room - 1, 1) * (down ? 1 : -1), false)
    let after: PanelLayout = layout
    let inSight: [Item] = after.rows.dropFirst(after.top).prefix(after.room).compactMap(\.item)
    state.top = after.top
    if !inSight.contains(where: { $0 == state.selection }) { state.selection = inSight.first ?? state.selection }
  }

  /// Folds the selected group, or else the one that the selection is in.
  private func fold() {
    guard let row = layout.rows.first(where: { $0.item == state.selection }),
      let group = row.isOpen == true ? row.item : row.parent
    else { return }
    (state.isOpen[group], state.selection, state.followsSelection) = (false, group, true)
  }

  private func foldAll() {
    let sections: [Item] = Section.allCases.map(Item.section)
    let isFolded: Bool = layout.items.allSatisfy(sections.contains)
    for section in sections { state.isOpen[section] = isFolded }
    (state.selection, state.followsSelection) = (layout.items.first, true)
  }

  // MARK: Acting

  private func toggle(_ item: Item) throws {
    switch item {
    case .input(let name):
      let input: SimulatedBoard.Pin = try board.input(name)
      pressCounts[name, default: 0] += 1
      board.set(input, to: !input.isOn)
    case .fault(let name):
      let world: RunningWorld = try board.runningWorld()
      try world.set(fault: name, to: !world.faults.contains { $0.name == name && $0.isOn })
    default:
      if let isOpen = layout.rows.first(where: { $0.item == item })?.isOpen { state.isOpen[item] = !isOpen }
    }
  }

  private func press(_ input: SimulatedBoard.Pin) {
    let count: Int = pressCounts[input.name, default: 0] + 1
    pressCounts[input.name] = count
    board.set(input, to: true)
    board.plan(at: run.simulation.now + input.pressDuration) { [weak self] in
      if self?.pressCounts[input.name] == count { self?.board.endPress(of: input) }
    }
  }

  private func type(_ key: Key, into port: SimulatedBoard.Port) throws {
    if key == .togglePlug { return board.set(port, plugged: !port.peer.isPlugged) }
    if let line = edit(.device(port.name), with: key) { board.send(Array((line + "\n").utf8), to: port) }
  }

  /// - Returns: The line, when it has been entered.
  func edit(_ item: Item, with key: Key) -> String? {
    state.followsSelection = true
    switch key {
    case .character(let character) where state.drafts[item, default: ""].utf8.count < Self.longestDraft:
      state.drafts[item, default: ""].append(character)
    case .backspace: _ = state.drafts[item]?.popLast()
    case .enter: return state.drafts.removeValue(forKey: item) ?? ""
    default: break
    }
    return nil
  }
}
