import Sprocket
import SprocketModbus

extension Pump: AppWithWorld {
  var world: Sump { Sump(meterAddress: settings.meterAddress, flowRegister: settings.flowRegister) }
}

/// A sump that ground water fills and the pumps empty, with two floats in it and a meter on its outlet.
struct Sump: World {
  enum Trouble: String, CaseIterable {
    /// More comes in than a pump can take out.
    case storm
    case blockedPipe = "blocked-pipe"
    case lowFloatStuckDown = "low-float-stuck-down"
    case lowFloatStuckUp = "low-float-stuck-up"
    case deadMeter = "dead-meter"
  }

  var meterAddress: UInt8 = 1
  var flowRegister: UInt16 = 0
  var litres: Double = 55
  /// Litres a minute.
  var outflow: Double = 0
  var faults: Set<Trouble> = []

  var numbers: [String: Double] { ["litres": litres, "outflow": outflow] }

  mutating func step(_ board: WorldContext) throws {
    let inflow: Double = faults.contains(.storm) ? 150 : 30
    let pumping: Double = faults.contains(.blockedPipe) ? 0 : 120 * (board.duty("pump-a") + board.duty("pump-b"))
    outflow = litres > 0 ? pumping : min(pumping, inflow)
    litres = min(max(litres + (inflow - pumping) * board.seconds / 60, 0), 200)

    // A float on a cable tips up at one level, and down again at a lower one.
    let isLowUp: Bool = litres > (board.isOn("low-float") ? 20 : 60)
    board.set("low-float", to: !faults.contains(.lowFloatStuckDown) && (isLowUp || faults.contains(.lowFloatStuckUp)))
    board.set("high-float", to: litres > (board.isOn("high-float") ? 90 : 100))

    let unit: Modbus.SimulatedUnit = try board.peer(on: "meter") { Modbus.SimulatedUnit(meterAddress) }
    unit[.holding(flowRegister, unit: meterAddress)] = UInt16(outflow)
    unit.behaviour = faults.contains(.deadMeter) ? .absent : .normal
  }
}
