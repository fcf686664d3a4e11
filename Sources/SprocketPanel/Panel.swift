import SprocketCore
import SprocketSimulation

/// The live view of a simulated run. It reads keys on the app's own loop and draws between turns, so it sees no
/// half-made frame.
package final class Panel: Driver {
  /// The run owns the loop, and the loop owns the panel.
  unowned let run: PacedRun
  var state: PanelState
  private let log: RecentLog
  private var terminal: (any Terminal)?
  private var shown: [String] = []
  /// For each input, how many presses have begun. Only the end of the latest lets it go.
  var pressCounts: [String: Int] = [:]

  /// Make it before the loop starts, so that it sees the seed frame being rendered.
  package init(title: String, run: PacedRun, log: RecentLog, terminal: any Terminal) {
    (self.run, self.log, self.terminal) = (run, log, terminal)
    state = PanelState(title: title, startedAt: run.simulation.now)
    board.observe { [weak self] in self?.state.record($0) }
    run.onRefresh = { [weak self] in self?.redraw() }
    state.selection = layout.items.first
  }

  var board: SimulatedBoard { run.simulation.board }

  var layout: PanelLayout {
    PanelLayout(state, of: run.simulation, pace: run.pace, log: log.lines, size: terminal?.size ?? (80, 24))
  }

  package func start(_ context: DriverContext) throws {
    if let terminal { try context.watch(terminal.descriptor, for: .reading) }
  }

  package func stop(_ context: DriverContext) {
    if let terminal = terminal.take() { context.unwatch(terminal.descriptor) }
  }

  package func wake(descriptor: Int32, _ readiness: Readiness, _ context: DriverContext) {
    guard let bytes = terminal?.read() else { return context.requestStop() }
    for key in Key.decode(bytes) { handle(key) }
    run.refreshSoon()
  }

  func redraw() {
    guard let terminal else { return }
    if let world = board.world { state.record(world.numbers, at: run.simulation.now) }
    let (layout, width): (PanelLayout, Int) = (layout, terminal.size.columns)
    state.top = layout.top
    let lines: [String] = layout.lines.map { $0.text(width: width, inColour: terminal.showsColour) }
    guard lines != shown else { return }
    shown = lines
    terminal.write(lines.enumerated().map { "\u{1B}[\($0 + 1);1H\u{1B}[2K\($1)" }.joined())
  }
}
