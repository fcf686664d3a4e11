import SprocketCore
import SprocketDrivers
import SprocketSimulation
import Testing

@Suite struct ScriptTests {
  let simulation: Simulation

  init() {
    let wiring = WireGroup<Bool, Input.Event> {
      Wire(Input("switch"), event: { $0 })
      Wire(Output("lamp"), model: { $0 })
      Wire(Serial("port"))
    }
    let program = Program(seed: false, wiring: wiring) { frame, event, _ in frame = event.isOn }
    simulation = Simulation(
      program, plan: HardwarePlan(standingInFor: program.claims), poller: SimulatedPoller(),
      log: Log(threshold: .error) { _, _ in })
  }

  @Test func aScriptPlaysInVirtualTimeAndEndsWithOutputsSafe() throws {
    var trail: [String] = []
    simulation.board.observe { trail.append("\(($0.time - .zero).written) \($0.name) \($0.kind)") }
    let text = #"""
      before set switch on   # a comment
      1 h    SET Switch OFF
      +1s    press switch for 2 s
      +1s    send port "a # \"b\"\x00\n"
      +0s    unplug port
      2h     set switch on
      3h     end
      4h     set switch off
      """#
    let script = try Script(text: text, path: "s", for: simulation.board)
    try script.start(simulation)
    try script.finish(simulation)
    #expect(
      trail.filter { !$0.contains("switch") } == [
        "0s lamp off", "0s lamp on", "1h lamp off", "3601s lamp on", #"3602s port <- "a # \"b\"\x00\n""#,
        "3602s port unplugged", "3603s lamp off", "2h lamp on", "3h lamp off",
      ])
  }

  @Test func everyBadLineIsReported() {
    let text =
      "5s press lamp\n1s press switch\n9 press switch\n9s jump\n9s send port \"a\n9s set switch\n9s send port \"\\q\""
    #expect(
      fault { try Script(text: text, path: "s", for: simulation.board) }?.description.split(separator: "\n") == [
        "s:1: the app has no input called 'lamp'; it has 'switch'",
        "s:2: 1s is earlier than the line before; write +1s for a delay",
        "s:3: '9' is not a time; start the line with one such as 1.5s, +100ms or before",
        """
        s:4: there is no action here; write a time and then one of press, set, send, plug, unplug, release, fault, \
        clock, cut, hangup, end
        """,
        "s:5: the closing quote is missing", "s:6: write set INPUT on, or set INPUT off",
        #"s:7: unknown escape; use \n, \r, \t, \0, \", \\ or \xHH"#,
      ])
  }
}
