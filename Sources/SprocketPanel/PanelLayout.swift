import SprocketCore
import SprocketSimulation

/// Lays the panel out to fill the terminal: a title, a body that scrolls, the end of the log, and the keys.
struct PanelLayout {
  private let state: PanelState
  private let now: Instant
  private let pace: Pace
  private let footer: [StyledLine]
  private let width: Int
  private let controls: [ControlSpec]
  let rows: [PanelRow]
  /// How many rows of the body are in sight.
  let room: Int

  init(_ state: PanelState, of simulation: Simulation, pace: Pace, log: [String], size: (columns: Int, rows: Int)) {
    (self.state, self.pace, now, width) = (state, pace, simulation.now, size.columns)
    controls = simulation.loop.controls.specs
    let notes: [StyledLine] =
      log.map { StyledLine((" \($0)", .dim)) }
      + (state.complaint.map { [StyledLine((" \($0.printable)", .red))] } ?? [])
    footer = notes.suffix(size.rows >= 30 ? 3 : size.rows >= 10 ? 1 : 0)
    room = max(size.rows - 2 - footer.count, 0)

    // Rows to spare go to a gap above each section, and then to the ports' traffic.
    var body = PanelBody(state: state, simulation: simulation, width: size.columns - 2)
    var sections: [[PanelRow]] = body.sections
    let spare: Int = room - sections.joined().count - sections.count
    if case let ports = simulation.board.ports.count(where: { $0.part == nil }), ports > 0, spare >= ports {
      body.trafficRows += spare / ports
      sections = body.sections
    }
    rows = sections.flatMap { spare >= 0 ? [PanelRow(line: StyledLine())] + $0 : $0 }
  }

  /// Everything that can be selected, from top to bottom.
  var items: [Item] {
    rows.compactMap(\.item).reduce(into: []) { if $0.last != $1 { $0.append($1) } }
  }

  /// The first row in sight.
  var top: Int {
    var top: Int = state.top
    if state.followsSelection, let selection = state.selection,
      let first = rows.firstIndex(where: { $0.item == selection }),
      let last = rows.lastIndex(where: { $0.item == selection })
    {
      // With the row above, which may be its heading.
      top = max(min(top, selection == items.first ? 0 : first - 1), last + 1 - room)
    }
    return max(min(top, rows.count - room), 0)
  }

  var lines: [StyledLine] {
    let top: Int = top
    let marked: Int? = state.selection.flatMap { selection in rows.lastIndex { $0.item == selection } }
    let visible: [StyledLine] = rows.indices.dropFirst(top).prefix(room).map {
      StyledLine(($0 == marked ? " ›" : "  ", .bold)) + rows[$0].line
    }
    return [titleRow(top: top)] + visible + Array(repeating: StyledLine(), count: room - visible.count) + footer
      + [StyledLine((" \(keys)", .dim))]
  }

  private func titleRow(top: Int) -> StyledLine {
    let left = StyledLine(
      (" \(state.title.printable)", .bold), ("  simulated  \(clock)", .dim),
      (pace.speed > 1 ? "  ×\(pace.speed)" : "", .yellow), (pace.isPaused ? "  paused" : "", .yellow))
    let place: String = rows.count > room ? "  rows \(top + 1)-\(top + room) of \(rows.count) " : ""
    let hints: [String] = isTyping ? [] : ["p pause · s step · + - speed ", "p pause · + - speed "]
    let right: String = (hints.first { left.width + $0.count + place.count < width } ?? "") + place
    return left + StyledLine(("".padded(to: width - left.width - right.count) + right, .dim))
  }

  /// The time since the start.
  private var clock: String {
    let seconds: Int64 = (now - state.startedAt).components.seconds
    guard seconds >= 3600 else { return state.seconds(now, places: 1) }
    let face: String = [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map { $0.padded(to: 2) }
      .joined(separator: ":")
    return seconds >= 86_400 ? "\(seconds / 86_400)d \(face)" : face
  }

  private var isTyping: Bool {
    if case .device = state.selection { return true }
    return state.selection.flatMap { state.drafts[$0] } != nil
  }

  private static func keys(of kind: ControlSpec.Kind) -> String {
    switch kind {
    case .button: "enter press"
    case .switch: "enter switch"
    case .choice: "enter or [ ] choose"
    case .number: "[ ] lower or raise · enter type a value"
    default: "enter type a value"
    }
  }

  private var keys: String {
    let moving: String = "↑↓ select · ←→ fold · q quit"
    return switch state.selection {
    case .device: "type, then enter to send · ctrl-u unplug or plug in · ↑↓ select · esc leave"
    case .control where isTyping: "type, then enter to set · esc cancel"
    case .control(let index) where controls[index].isSettable: "\(Self.keys(of: controls[index].kind)) · \(moving)"
    case .input: "1-9 or space press · enter hold or let go · \(moving)"
    case .fault: "a letter or enter switches a fault · \(moving)"
    default: "pgup pgdn scroll · z fold all · \(moving)"
    }
  }
}
