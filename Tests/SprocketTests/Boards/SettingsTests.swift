import SprocketTesting
import Testing

@Suite struct SettingsTests {
  struct Sprinkler: App {
    enum Mode: String, Decodable, CaseIterable { case dryRun, normal }
    struct Limits: Decodable, Equatable {
      var low = 1.0
      var high = 2.0
    }
    struct Settings: Decodable, Equatable {
      var timeout = Duration.seconds(30)
      var zoneCount: UInt8 = 1
      var name: String? = "garden"
      var mode = Mode.normal
      var limits = Limits()
      var times: [TimeOfDay] = []
      var weights: [String: Int] = [:]
      var isQuiet = false
    }

    var settings = Settings()
    var seed: Settings { settings }

    func reduce(_ frame: inout Settings, _ event: Never, _ context: Context) {}

    var wiring: some Wiring<Settings, Never> {
      for zone in 0..<settings.zoneCount { Wire(Output("zone\(zone)"), model: \.isQuiet) }
    }
  }

  private func bench(_ table: String, zones: Int = 1) throws -> TestBench<Sprinkler.Settings, Never> {
    let pins = (0..<zones).map { "[pins.zone\($0)]\npin = 'virtual'\n" }.joined()
    return try TestBench(Sprinkler(), board: .text("format = 1\n[app]\n\(table)\n\(pins)"))
  }

  @Test func keysThatAreLeftOutKeepTheirDefaults() throws {
    #expect(try bench("").frame == Sprinkler.Settings())
    #expect(try bench("limits = { high = 7 }").frame.limits == Sprinkler.Limits(low: 1, high: 7))
  }

  @Test func settingsReachTheSeedAndTheWiringHoweverTheyAreSpelt() throws {
    let table = """
      timeout = "2 min"
      zone-count = "3"
      NAME = "front"
      mode = "dry_run"
      times = ["6:00", 18:30:00]
      weights = { a = 1, B = 2 }
      is_quiet = "yes"
      """
    let expected = Sprinkler.Settings(
      timeout: .seconds(120), zoneCount: 3, name: "front", mode: .dryRun,
      times: [TimeOfDay(hour: 6), TimeOfDay(hour: 18, minute: 30)], weights: ["a": 1, "B": 2], isQuiet: true)
    let bench = try bench(table, zones: 3)
    #expect(bench.frame == expected && bench.isOn("zone2"))
  }

  @Test func aHintSpellsAKeyAsWiringFilesDo() {
    #expect(fault { try bench("zone-cuont = 1") }?.description.contains("did you mean 'zone-count'?") == true)
    #expect(fault { try bench("colour = 1") }?.description.contains("weights or is-quiet") == true)
    #expect(["maxPPM", "co2Limit", "plain"].map(\.hyphenated) == ["max-ppm", "co2-limit", "plain"])
  }

  @Test func everyBadValueIsReportedWithItsLine() throws {
    let table =
      "timeout = 30\nzone-count = 300\nmode = 'wet'\ntimes = ['25:00']\nlimits = { lwo = 1, high = nan }\nnmae = 'x'"
    let error = try #require(fault { try bench(table) })
    #expect(error.kind == .configuration)
    #expect(
      error.description.split(separator: "\n").filter { !$0.contains(" | ") } == [
        "<board text>:3:11: error: 'timeout' has no unit", #"  fix: write "30ms", "30s" or "30min""#,
        "<board text>:4:14: error: 'zone-count' cannot be 300", "  fix: write a whole number from 0 to 255",
        "<board text>:5:8: error: 'mode' cannot be 'wet'", #"  fix: write "dryRun" or "normal""#,
        "<board text>:6:10: error: 'times' cannot be '25:00'", #"  fix: write a time of day such as "06:00""#,
        "<board text>:7:12: error: unknown key 'lwo'", "  fix: did you mean 'low'?",
        "<board text>:7:28: error: 'high' cannot be nan", "  fix: write a number such as 2.5",
        "<board text>:8:1: error: unknown key 'nmae'", "  fix: did you mean 'name'?",
      ])
  }
}
