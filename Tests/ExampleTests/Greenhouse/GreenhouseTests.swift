import Foundation
import Sprocket
import SprocketTesting
import Testing

@testable import greenhouse

@Suite struct GreenhouseTests {
  @Test func theLCDShowsTheStateAndTheKnobChangesASetting() throws {
    let bench = try greenhouse(at: "01:00")
    func turn(by clicks: Int) {
      let pins = clicks > 0 ? ["knob-a", "knob-b"] : ["knob-b", "knob-a"]
      for _ in 0..<abs(clicks) { for isOn in [true, false] { for pin in pins { bench.set(pin, to: isOn) } } }
      bench.advance(by: .milliseconds(200))
    }
    bench.advance(by: .seconds(1))
    #expect(bench.lcd == ["12°C vent shut", "0 L used"])
    for _ in 0..<50 where bench.lcd[0] != "vent-at" { turn(by: -1) }
    bench.press("knob")
    turn(by: 3)
    #expect(bench.lcd == ["vent-at", "[27.5 °C]"])
    bench.press("knob")
    #expect(bench.control("vent-at") == .number(27.5))
    bench.play("0s press water-now\n31s end")
    #expect(bench.lcd == ["12°C vent shut", "Watering zone 1"])
  }

  @Test func everySettingSurvivesAPowerCut() throws {
    let bench = try greenhouse(at: "01:00")
    var settings = ["start": "19:30:00", "vent-at": "30"]
    for day in Weekday.allCases { settings[day.rawValue] = "off" }
    for (index, zone) in valves.enumerated() {
      (settings["\(zone)-minutes"], settings["\(zone)-wet-at"]) = ("\(10 + index)", "\(60 + index)")
    }
    for (name, value) in settings { bench.setControl(name, to: value) }
    bench.advance(by: .seconds(1))
    bench.cutPower(for: .seconds(10))
    for (name, value) in settings { #expect(bench.control(name).description == value, "\(name)") }
  }

  @Test func theMeterGivesTheEnergyAndWateringDoesNotNeedItOrTheLCD() throws {
    let bench = try greenhouse(at: "05:59")
    bench.advance(by: .seconds(245))
    // Three minutes of a 400 W pump.
    #expect(abs(try #require(bench.control("energy").number) - 0.02) < 0.002)
    bench.play("0s fault dead-meter on\n0s unplug lcd\n70s end")
    #expect(bench.control("energy") == .unknown && bench.problems == ["meter-failed"] && bench.isOn("pump"))
  }

  @Test func aDiskThatCannotKeepThePlanIsAProblem() throws {
    let disk = BenchDisk()
    let bench = try greenhouse(at: "01:00", disk: disk)
    disk.isFull = true
    bench.play("0s set start 07:00\n1s end")
    #expect(bench.problems == ["disk-failed"])
    disk.isFull = false
    bench.advance(by: .seconds(10))
    #expect(bench.problems == [])
  }

  @Test func theAppHasNoPlumbing() throws {
    let folder = "Sources/Examples/Greenhouse"
    let files = try FileManager.default.subpathsOfDirectory(atPath: folder).filter { !$0.contains("World") }
    let text = try files.map { try String(contentsOfFile: "\(folder)/\($0)", encoding: .utf8) }.joined()
    let lines = text.split(separator: "\n", omittingEmptySubsequences: false).dropLast()
    #expect(text.contains("@main") && lines.count <= 350)
    // The linter holds it to the usual format, unless it is told not to.
    for word in ["Driver", "Part {", "Unsafe", "unsafe", "imulat", "World", "Garden", "swift-format-ignore", "#if"] {
      #expect(!text.contains(word), "\(word)")
    }
    let modules = Set(lines.filter { $0.contains("import ") })
    #expect(modules == ["import Sprocket", "import SprocketMQTT", "import SprocketModbus", "import SprocketParts"])
  }
}
