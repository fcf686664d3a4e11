import SprocketCore
import SprocketDrivers
import SprocketLinux

/// Runs a program on the real poller until it exits.
func runOnLinux(_ program: Program, plan: HardwarePlan = HardwarePlan()) throws -> Int32 {
  let board = Board(plan: plan, claims: program.claims, hardware: .linux(consumer: "tests"))
  let loop = Loop(
    program, poller: try EpollPoller(), devices: board, isSimulated: false, log: Log(threshold: .error) { _, _ in })
  try loop.start()
  return try loop.run()
}
