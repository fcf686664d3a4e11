import SprocketCore
import SprocketDrivers

/// A program on the real loop and drivers, above a simulated board.
package final class Simulation {
  /// An app that is still busy after this many turns at one instant is feeding itself.
  private static let turnLimit: Int = 20_000

  package let board: SimulatedBoard
  package let program: Program
  package let loop: Loop

  /// Builds everything but starts nothing, so that the board can be set up first.
  package init(
    _ program: Program, plan: HardwarePlan, poller: SimulatedPoller, behaviour: SimulatedGPIO.Behaviour = .init(),
    log: Log
  ) {
    self.program = program
    board = SimulatedBoard(plan: plan, claims: program.claims, poller: poller, behaviour: behaviour)
    let devices = Board(plan: board.plan, claims: program.claims, hardware: board.hardware)
    loop = Loop(program, poller: poller, devices: devices, isSimulated: true, log: log)
  }

  deinit {
    try? loop.stop()
  }

  package var now: Instant { board.poller.now }

  /// Turns the loop until it has nothing left to do at this instant, and stops it if the app asks.
  package func settle() throws {
    var idleTurns = 0
    while loop.exitStatus == nil {
      let unread = unreadCount
      guard try loop.turn(mayWait: false) else { return }
      // Working through a long input is progress.
      idleTurns = unreadCount < unread ? 0 : idleTurns + 1
      guard idleTurns < Self.turnLimit else {
        try loop.stop()
        throw Fault(
          .other, "the app never settles at \(now): its events keep causing more events, with no time between")
      }
    }
    try loop.stop()
  }

  /// Runs in virtual time, stopping at each deadline on the way.
  package func run(until end: Instant) throws {
    try settle()
    while loop.exitStatus == nil, let next = loop.nextDeadline, next <= end {
      board.poller.advance(to: next)
      try settle()
    }
    board.poller.advance(to: end)
  }

  private var unreadCount: Int { board.ports.reduce(0) { $0 + $1.device.unreadCount } }
}
