import SprocketCore

/// Runs a simulation for a person to watch. Its time is virtual, and is held back to a pace.
///
/// Time stops at every deadline, so an app does at any speed what it would do at its own. A simulation that cannot keep
/// up falls behind.
package final class PacedRun {
  /// An app that always has more to do still lets time pass, and keys be read, after this many turns.
  private static let turnsPerInstant: Int = 64
  private static let refreshInterval: Duration = .milliseconds(100)

  package let simulation: Simulation
  package private(set) var pace: Pace
  /// Called between turns, ten times a second of real time.
  package var onRefresh: (() -> Void)?
  private let host: any Poller
  private var nextRefresh: Instant = .zero

  package init(_ simulation: Simulation, host: any Poller) {
    (self.simulation, self.host) = (simulation, host)
    pace = Pace(simulated: simulation.now, real: host.now)
  }

  package func set(speed: Int64, isPaused: Bool) {
    pace.set(speed: speed, isPaused: isPaused, simulated: simulation.now, real: host.now)
  }

  /// Pauses, and runs on by this much.
  package func step(by duration: Duration) {
    if !pace.isPaused { set(speed: pace.speed, isPaused: true) }
    pace.step(by: duration)
  }

  /// Has the next refresh come as soon as the app has answered what has just happened.
  package func refreshSoon() {
    nextRefresh = min(nextRefresh, host.now + .milliseconds(5))
  }

  /// Runs a started simulation until something asks it to stop.
  package func run() throws -> Int32 {
    while true {
      if let status = simulation.loop.exitStatus {
        try simulation.loop.stop()
        return status
      }
      try turn()
    }
  }

  /// Lets the app finish with this instant, waits for the next, and moves to it.
  package func turn() throws {
    var turnsLeft: Int = Self.turnsPerInstant
    while turnsLeft > 0, simulation.loop.exitStatus == nil, try simulation.loop.turn(mayWait: false) { turnsLeft -= 1 }
    guard simulation.loop.exitStatus == nil else { return }
    if let onRefresh, host.now >= nextRefresh {
      nextRefresh = host.now + Self.refreshInterval
      onRefresh()
    }

    let next: Instant = simulation.nextMoment
    let wake: Instant = min(pace.realTime(of: next) ?? .never, onRefresh == nil ? .never : nextRefresh)
    let isDue: Bool = turnsLeft == 0 || wake <= host.now
    let poller: SimulatedPoller = simulation.board.poller
    let time: @Sendable () -> Instant = { [pace, real = host.sharedClock] in min(pace.simulatedTime(at: real()), next) }
    poller.virtual.estimate.withLock { $0 = time }
    defer { poller.virtual.estimate.withLock { $0 = nil } }
    try poller.waitForHost(isDue ? .immediate : wake == .never ? .none : .until(wake))
    try simulation.move(to: time())
  }
}
