import SprocketCore
import SprocketSimulation

/// The rows of the part of the panel that scrolls, section by section.
struct PanelBody {
  /// The keys of a world's faults, in order.
  static let faultKeys: [Character] = Array("abcdefghij")

  let state: PanelState
  let simulation: Simulation
  /// The width of a row, without the margin that shows the selection.
  let width: Int
  /// How much traffic each port shows.
  var trafficRows: Int = 2

  private var board: SimulatedBoard { simulation.board }
  private var controls: Controls { simulation.loop.controls }

  var sections: [[PanelRow]] { Section.allCases.map(rows).filter { !$0.isEmpty } }

  private func rows(of section: Section) -> [PanelRow] {
    let (title, rows): (String, [PanelRow]) =
      switch section {
      case .inputs: ("Inputs", board.inputs.enumerated().map { row(of: $1, key: $0 < 9 ? "\($0 + 1)" : " ") })
      case .outputs: ("Outputs", board.pins.filter { !$0.isInput }.map { row(of: $0, key: " ") })
      case .controls: ("Controls", controlRows)
      case .world: ("World", board.world.map(rows) ?? [])
      case .devices: ("Devices", board.ports.flatMap(rows))
      case .frame: ("Frame", FrameRows(of: simulation.program.currentFrame, state).rows)
      }
    guard !rows.isEmpty else { return [] }
    let item: Item = .section(section)
    guard state.isOpen[item] == false else {
      return [PanelRow(line: StyledLine((title, .bold)))]
        + rows.map { PanelRow(line: $0.line, item: $0.item, parent: $0.parent ?? item, isOpen: $0.isOpen) }
    }
    return [PanelRow(line: StyledLine(("▸ \(title)", .bold)) + summary(of: section), item: item, isOpen: false)]
  }

  /// What a folded section still shows.
  private func summary(of section: Section) -> StyledLine {
    let pieces: [StyledLine] =
      switch section {
      case .inputs, .outputs:
        board.pins.filter { $0.isInput == (section == .inputs) }.map {
          lamp(of: $0) + StyledLine((" \($0.name.printable)", .plain))
        }
      case .world:
        (board.world?.faults ?? []).filter(\.isOn).map { StyledLine(($0.name.printable, .red)) }
          + (board.world?.numbers ?? []).map { StyledLine(("\($0.printable) ", .dim), ($1.brief, .plain)) }
      case .controls:
        zip(controls.specs, controls.values).filter { $0.0.kind != .button }.map {
          StyledLine(("\($0.name.printable) ", .dim), ($0.show($1), .plain))
        }
      case .devices: board.ports.map { StyledLine(($0.name.printable, $0.peer.isPlugged ? .plain : .yellow)) }
      case .frame: []
      }
    return pieces.reduce(StyledLine()) { $0 + StyledLine(("  ", .plain)) + $1 }
  }

  // MARK: Pins

  private func lamp(of pin: SimulatedBoard.Pin) -> StyledLine {
    StyledLine((pin.isOn ? "●" : "○", !pin.isOn ? .dim : pin.isInput ? .cyan : .green))
  }

  private func row(of pin: SimulatedBoard.Pin, key: String) -> PanelRow {
    let nameWidth: Int = board.pins.map(\.name.count).max() ?? 0
    let note: String = pin.probe.tally.state.map { " \($0)" } ?? (board.isHeld(pin.name) ? " held" : "")
    let waveform: String = state.waveforms[pin.name, default: Waveform()]
      .text(at: state.drawn(simulation.now), width: width - nameWidth - 8 - note.count)
    let line: StyledLine =
      StyledLine((" \(key) ", .bold)) + lamp(of: pin)
      + StyledLine(
        (" \(pin.name.printable.padded(to: nameWidth))  ", .plain), (waveform, pin.isInput ? .cyan : .green),
        (note, .yellow))
    return PanelRow(line: line, item: pin.isInput ? .input(pin.name) : nil)
  }

  // MARK: Controls

  private var controlRows: [PanelRow] {
    let nameWidth: Int = controls.specs.map(\.name.count).max() ?? 0
    return controls.specs.enumerated().map { index, spec in
      let value: String = spec.kind == .button ? "[press]" : spec.show(controls.values[index])
      var line = StyledLine(
        ("   \(spec.name.printable.padded(to: nameWidth))  ", .plain),
        (value.padded(to: 12), spec.isSettable ? .cyan : .plain))
      if let draft = state.drafts[.control(index)], state.selection == .control(index) {
        line = line + StyledLine(("  → \(draft.printable.suffix(max(width - line.width - 6, 8)))▏", .bold))
      } else if spec.kind != .button, let accepted = spec.accepted {
        line = line + StyledLine(("  \(accepted.printable)", .dim))
      }
      return PanelRow(line: line, item: .control(index))
    }
  }

  // MARK: The world

  private func rows(of world: RunningWorld) -> [PanelRow] {
    let numbers: [(name: String, value: Double)] = world.numbers
    let nameWidth: Int = numbers.map(\.name.count).max() ?? 0
    let numberRows: [PanelRow] = numbers.map { name, value in
      let line = StyledLine(
        ("   \(name.printable.padded(to: nameWidth))  ", .dim), (value.brief.padded(to: 10), .plain))
      let trend: String = state.trends[name, default: Trend()].text(width: width - line.width - 1)
      return PanelRow(line: line + StyledLine((trend, .yellow)), item: .number(name))
    }
    let faultRows: [PanelRow] = world.faults.enumerated().map { index, fault in
      let line = StyledLine(
        (" \(Self.faultKeys.dropFirst(index).first ?? " ") ", .bold),
        (fault.isOn ? "●" : "○", fault.isOn ? .red : .dim),
        (" \(fault.name.printable)", fault.isOn ? .red : .plain))
      return PanelRow(line: line, item: .fault(fault.name))
    }
    return numberRows + faultRows
  }

  // MARK: Ports and parts

  private func rows(of port: SimulatedBoard.Port) -> [PanelRow] {
    let item: Item = .device(port.name)
    let (isSelected, picture): (Bool, [String]) = (state.selection == item, port.peer.picture)
    let isOpen: Bool = state.isOpen[item] ?? true
    let note: String = !port.peer.isPlugged ? "  unplugged" : board.isHeld(port.name) ? "  held" : ""
    let nameWidth: Int = board.ports.map(\.name.count).max() ?? 0
    let caption: String = picture.count == 1 ? picture[0] : port.noun
    var lines: [StyledLine] = [
      StyledLine(
        (" \(isOpen ? " " : "▸") \(port.name.printable.padded(to: nameWidth))", .plain),
        ("  \(caption.printable)", picture.count == 1 ? .plain : .dim), (note, .yellow))
    ]
    if isOpen {
      if picture.count > 1 { lines += picture.map { StyledLine(("     \($0.printable)", .plain)) } }
      // A part's picture already says what its traffic would.
      let count: Int = port.part == nil || isSelected ? trafficRows : 0
      lines += state.traffic[port.name, default: []].suffix(count).map(line)
    }
    if isSelected {
      let draft: Substring = state.drafts[item, default: ""].printable.suffix(max(width - 7, 0))
      lines.append(StyledLine(("     \(draft)▏", .plain)))
    }
    return lines.map { PanelRow(line: $0, item: item, isOpen: isOpen) }
  }

  private func line(of entry: SimulatedBoard.Traffic) -> StyledLine {
    let text: String =
      switch entry.kind {
      case .received(let bytes) where bytes.isBinary: "<- \(bytes.prefix(width).hexadecimal)"
      case .transmitted(let bytes) where bytes.isBinary: "-> \(bytes.prefix(width).hexadecimal)"
      default: "\(entry.kind)"
      }
    return StyledLine(
      ("     \(state.seconds(entry.time, places: 3))  ", .dim), (text, entry.kind.isFromApp ? .green : .cyan))
  }
}
