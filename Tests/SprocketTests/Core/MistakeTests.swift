import SprocketKinds
import SprocketMQTT
import SprocketTesting
import Testing

/// Mistakes that compile. Those that do not are in Tests/Process/test_mistakes.py.
@Suite struct MistakeTests {
  func warnings(@WiringBuilder<Bool, Int> _ wiring: () -> WireGroup<Bool, Int>) throws -> [Substring] {
    let program = Program(seed: false, wiring: wiring()) { _, _, _ in }
    return try PreparedApp(program, wiring: nil).warnings.split(separator: "\n").filter { $0.hasPrefix("warning: ") }
      .map { $0.dropFirst("warning: the wire of ".count) }
  }

  @Test func aWireThatCanHaveNoEffectIsNamed() throws {
    let found = try warnings {
      Wire(Output("pump"))
      Wire(PWM("lamp"), event: 1)
      Wire(HardwarePWM("fan"), event: 1)
      Wire(Button("up"))
      Wire(Serial("console"))
      Wire(Ticker(), event: 1)
      Wire(Ticker(every: ms(1)))
      Wire(Deadline(), model: { _ in nil })
    }
    #expect(
      found == [
        "Output 'pump' has no 'model:', so it does nothing", "PWM 'lamp' has no 'model:', so it does nothing",
        "HardwarePWM 'fan' has no 'model:', so it does nothing",
        "Button 'up' has no 'event:', so the app never hears it",
        "Serial 'console' has no 'model:' and no 'event:', so it does nothing",
        "Ticker has no 'model:', so it does nothing", "Ticker has no 'event:', so the app never hears it",
        "Deadline has no 'event:', so the app never hears it",
      ])
  }

  @Test func aBenchWarnsOfSuchAWireToo() throws {
    _ = try TestBench<Bool, Int>(seed: false) {
      Wire(Output("forgotten"))
      Wire(Output("remembered"), model: { $0 })
    }
    let printed = WireWarnings.printed.withLock { $0 }.joined()
    #expect(printed.contains("Output 'forgotten' has no 'model:'") && !printed.contains("remembered"))
    // The bench's own wires.
    #expect(!printed.contains("Inbox") && !printed.contains("IdleDriver"))
  }

  @Test func wiresThatWorkAreNot() throws {
    let found = try warnings {
      Wire(Output("pump"), model: { $0 })
      Wire(Output("bell"), activities: Bool.self)
      Wire(Button("up"), event: 1)
      Wire(Serial("gps"), event: 1)
      Wire(Ticker(every: ms(1)), event: 1)
      Wire(Stored("flag"), model: \.self)
      History(depth: 1)
      MQTTBridge("home")
      Control.reading("flag", { $0 })
      Control.button("reset", event: 1)
      Feedback(.start) { _ in 1 }
    }
    #expect(found == [])
  }

  struct Meter: App {
    struct Tank: Decodable { var (low, high) = (1.0, 2.0) }
    struct Settings: Decodable {
      var pulsesPerLitre = 450
      var period = Duration.seconds(1)
      var tank = Tank()
    }

    var settings = Settings()
    var seed: Int { 900 / settings.pulsesPerLitre }

    func checkSettings(_ check: inout SettingsCheck<Settings>) {
      check.require(\.pulsesPerLitre, atLeast: 1)
      check.require(\.period, in: ms(100) ... .seconds(60))
      check.require(\.tank.low, settings.tank.low < settings.tank.high, fix: "make it less than 'high'")
    }

    func reduce(_ frame: inout Int, _ event: Never, _ context: Context) {}
    var wiring: some Wiring<Int, Never> { WireGroup {} }
  }

  func refusal(_ table: String) -> String {
    fault { try TestBench(Meter(), board: .text("format = 1\n[app]\n\(table)\n")) }?.description ?? ""
  }

  @Test func aSettingThatTheAppRefusesIsShownInItsFileWithEveryOtherMistake() throws {
    let text = refusal("pulses-per-litre = 0\nPeriod = \"2min\"\ntank = { low = 3 }\nlitres = 1")
    for part in [
      ":3:20: error: 'pulses-per-litre' cannot be 0", "fix: write 1 or more", ":4:10: error: 'Period' cannot be",
      "fix: write a value from \"100ms\" to \"1min\"", ":5:16: error: 'low' cannot be 3", "unknown key 'litres'",
    ] { #expect(text.contains(part)) }
    #expect(try TestBench(Meter(), board: .text("format = 1\n[app]\npulses-per-litre = 1")).frame == 900)
  }

  @Test func aDefaultThatDoesNotFitIsNamed() {
    #expect(refusal("tank = { high = 0.5 }").contains("'tank.low' cannot be left at 1.0"))
    let text = fault { try TestBench(Meter(settings: .init(pulsesPerLitre: 0))) }?.description ?? ""
    #expect(text.contains("'pulses-per-litre' cannot be left at 0"))
  }
}
