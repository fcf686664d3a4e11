import Sprocket
import SprocketParts
import SprocketTesting

@testable import greenhouse

typealias GreenhouseBench = TestBench<Greenhouse.Frame, Greenhouse.Event>

let valves = ["zone1", "zone2", "zone3", "zone4"]

/// The app in its world and with its wiring file, on Tuesday 1 January 2030. Zone 3 is wet, and the others are dry.
func greenhouse(at time: String, in garden: Garden = Garden(), disk: BenchDisk? = nil) throws -> GreenhouseBench {
  let start = BenchStart(wallClock: LocalTime(year: 2030, month: 1, day: 1, time: TimeOfDay(time)!), disk: disk)
  return try TestBench(Greenhouse(), in: garden, board: "boards/wiring/greenhouse.toml", start: start)
}

/// The same with zone 1 alone in use, for a minute however wet it gets.
func greenhouseWithOneZone(at time: String) throws -> GreenhouseBench {
  let bench = try greenhouse(at: time)
  for (zone, minutes) in zip(valves, [1, 0, 0, 0]) { bench.setControl("\(zone)-minutes", to: minutes) }
  bench.setControl("zone1-wet-at", to: 100)
  return bench
}

extension GreenhouseBench {
  var garden: Garden { try! world(Garden.self) }
  var lcd: [String] { try! chip("lcd", as: HD44780.Simulated.self).lines }
  var problems: [String] { Greenhouse.Problem.allCases.map(\.rawValue).filter { control($0) == .flag(true) } }

  func starts(of pin: String) -> Int { changes(of: pin).count(where: \.isOn) }
}
