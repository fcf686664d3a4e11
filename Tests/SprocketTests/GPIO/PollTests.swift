import SprocketSimulation
import SprocketTesting
import Testing

@Suite struct PollTests {
  private func heard(_ keys: String, _ steps: (TestBench<[String], Step<[String], String>>, SimulatedLine) -> Void)
    throws -> [String]
  {
    let bench = try rig([String](), hearing: String.self, board: pins(["pin": keys])) {
      $0.append("\($1) \($2.occurred)")
    } wiring: {
      Wire(Input("pin"), event: { .heard("\($0.isOn)") })
    }
    steps(bench, try bench.board.pin("pin").line)
    return Array(bench.frame.dropFirst())
  }

  @Test func aChangeIsSeenAtTheNextReadingAndAPulseBetweenTwoIsNot() throws {
    let events = try heard("poll = '20ms'") { bench, line in
      for (wait, isHigh) in [(5, true), (5, false), (15, true), (50, false)] {
        bench.advance(by: ms(wait))
        line.drive(high: isHigh)
      }
      bench.advance(by: ms(100))
    }
    #expect(events == ["true 0.040000s", "false 0.080000s"])
  }

  @Test func aGlitchThatOneReadingCatchesDoesNotOutlastTheDebounce() throws {
    let events = try heard("poll = '20ms'\ndebounce = '5ms'") { bench, line in
      for (wait, isHigh) in [(19, true), (2, false), (30, true)] {
        bench.advance(by: ms(wait))
        line.drive(high: isHigh)
      }
      bench.advance(by: ms(100))
    }
    #expect(events == ["true 0.065000s"])
  }

  @Test func aDriverThatWantsOneDirectionGetsEachOnce() throws {
    let bench = try listen(to: Input("pin", edges: .toOn), board: pins(["pin": "poll = '10ms'\nactive = 'low'"]))
    bench.pulse("pin", count: 3, width: ms(30), gap: ms(30))
    #expect(bench.takeEvents().dropFirst().map(\.isOn) == [true, true, true])
  }

  @Test func aLoopThatHasStalledReadsOnceAndCarriesOn() throws {
    let events = try heard("poll = '1ms'") { bench, line in
      bench.stall {
        line.drive(high: true)
        bench.advance(by: .seconds(3600))
      }
      line.drive(high: false)
      bench.advance(by: ms(5))
    }
    #expect(events == ["true 3600.000000s", "false 3600.001000s"])
  }

  @Test func aPolledLimitSwitchGuardsAnOutput() throws {
    let bench = try TestBench(seed: (), board: pins(["limit": "poll = '20ms'", "motor": "off-when = 'limit'"])) {
      Wire<Void, Never>(Output("motor"), model: { _ in true })
    }
    #expect(bench.isOn("motor"))
    bench.set("limit", to: true)
    #expect(!bench.isOn("motor"))
  }

  @Test func anIntervalThatWouldSpinIsRefused() {
    #expect(read("format = 1\n[pins.a]\npin = 'virtual'\npoll = '0s'").summary.first?.contains("1ms or more") == true)
  }

  @Test(arguments: [("mcp23017", true), ("MCP23S17.0", true), ("pcf8574", true), ("pinctrl-rp1", false)])
  func aBiasThatAnExpanderIgnoresIsWarnedOf(chip: String, isIgnored: Bool) {
    let file = read("format = 1\n[pins.a]\nchip = '\(chip)'\nline = 0\nbias = 'pull-up'")
    #expect(!file.report.hasErrors && file.summary.contains { $0.contains("ignores the 'bias'") } == isIgnored)
  }
}
