import Sprocket
import SprocketModbus
import SprocketParts

extension Greenhouse: AppWithWorld {
  var world: Garden { Garden(settings: settings) }
}

/// A house of glass that the sun warms by day, with four beds that dry at different rates.
struct Garden: World {
  enum Trouble: String, CaseIterable {
    /// The pump runs, and no water comes.
    case dryWell = "dry-well"
    /// Water flows whatever the valves do.
    case burstPipe = "burst-pipe"
    case stuckVent = "stuck-vent"
    case heatWave = "heat-wave"
    case coldSnap = "cold-snap"
    case deadAirSensor = "dead-air-sensor"
    case deadOutsideSensor = "dead-outside-sensor"
    case deadSoilSensor = "dead-soil-sensor"
    case deadMeter = "dead-meter"
  }

  /// The points of moisture that each bed loses in a day.
  private static let drying: [Double] = [22, 15, 10, 6]
  private static let valves: [String] = ["zone1", "zone2", "zone3", "zone4"]
  private static let ventSeconds: Double = 20

  var settings: Greenhouse.Settings = Greenhouse.Settings()
  var inside: Double = 12
  var outside: Double = 8
  /// From 0 when it is shut to 1 when it is open.
  var vent: Double = 0
  /// Each bed's moisture, in percent.
  var soil: [Double] = [30, 35, 55, 38]
  var litres: Double = 0
  var kilowattHours: Double = 0
  var faults: Set<Trouble> = []
  /// Steps are short only while something moves, so that a week passes quickly.
  private(set) var interval: Duration = .seconds(1)

  var numbers: [String: Double] {
    let beds: [(String, Double)] = soil.enumerated().map { ("soil\($0 + 1)", $1) }
    return ["inside": inside, "outside": outside, "vent": vent, "litres": litres].merging(beds) { first, _ in first }
  }

  mutating func step(_ board: WorldContext) throws {
    let fan: Double = board.duty("fan") * board.duty("fan-power")
    moveVent(board)
    warmAir(board, fan: fan)
    runWater(board)
    kilowattHours += (0.005 + 0.4 * board.duty("pump") + 0.06 * fan) * board.seconds / 3600
    try setSensors(board)
    let isBusy: Bool = board.isOn("vent-open") || board.isOn("vent-close") || Self.valves.contains(where: board.isOn)
    interval = .seconds(isBusy ? 1 : 5)
  }

  private mutating func moveVent(_ board: WorldContext) {
    let travel: Double = (board.duty("vent-open") - board.duty("vent-close")) * board.seconds / Self.ventSeconds
    if !faults.contains(.stuckVent) { vent = min(max(vent + travel, 0), 1) }
    board.set("vent-opened", to: vent == 1)
    board.set("vent-closed", to: vent == 0)
  }

  private mutating func warmAir(_ board: WorldContext, fan: Double) {
    let time: TimeOfDay = board.time.timeOfDay
    let hoursFromPeak: Double = Double(time.hour) + Double(time.minute) / 60 - 13
    let sun: Double = max(1 - hoursFromPeak * hoursFromPeak / 49, 0)
    outside = 8 + 12 * sun + (faults.contains(.heatWave) ? 20 : 0) - (faults.contains(.coldSnap) ? 12 : 0)
    let draught: Double = 1 + 0.8 * vent + fan + (board.isOn("door") ? 0.5 : 0)
    inside += (3 + 20 * sun - draught * (inside - outside)) * board.seconds / 900
  }

  private mutating func runWater(_ board: WorldContext) {
    let pumped: Double = faults.contains(.dryWell) ? 0 : 12
    let leaked: Double = faults.contains(.burstPipe) ? 3 : 0
    let pumpMinutes: Double = board.duty("pump") * board.seconds / 60
    for bed in soil.indices {
      let given: Double = pumpMinutes > 0 ? pumped * pumpMinutes * board.duty(Self.valves[bed]) : 0
      soil[bed] = min(max(soil[bed] + given * 0.4 - Self.drying[bed] * board.seconds / 86_400, 0), 100)
      litres += given
    }
    litres += leaked * board.seconds / 60
    board.pulse("flow-meter", perSecond: ((board.isOn("pump") ? pumped : 0) + leaked) / 60 * settings.pulsesPerLitre)
  }

  private func setSensors(_ board: WorldContext) throws {
    let air: SHT3x.Simulated = try board.chip("air")
    (air.celsius, air.humidity) = (inside, min(max(110 - 2 * inside, 20), 95))
    air.fault = faults.contains(.deadAirSensor) ? .unplugged : nil

    let probe: DS18B20.Simulated = try board.chip("outside")
    probe.celsius = outside
    probe.fault = faults.contains(.deadOutsideSensor) ? .unplugged : nil

    let converter: ADS1115.Simulated = try board.chip("soil")
    converter.volts = soil.map { 2.8 - 0.016 * $0 }
    converter.fault = faults.contains(.deadSoilSensor) ? .unplugged : nil

    let meter: Modbus.SimulatedUnit = try board.peer(on: "meter") { Modbus.SimulatedUnit(settings.meterAddress) }
    meter[settings.energy] = Float(kilowattHours)
    meter.behaviour = faults.contains(.deadMeter) ? .absent : .normal
  }
}
