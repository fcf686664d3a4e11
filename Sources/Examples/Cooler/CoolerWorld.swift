import Sprocket
import SprocketParts

extension Cooler: AppWithWorld {
  var world: Cabinet { Cabinet() }
}

/// A cabinet that its equipment warms, and that the fan cools with the air of the room.
struct Cabinet: World {
  enum Trouble: String, CaseIterable {
    /// The equipment gives off twice its usual heat.
    case overload
    case blockedFan = "blocked-fan"
    case deadSensor = "dead-sensor"
  }

  private static let room: Double = 18
  private static let joulesPerDegree: Double = 2000

  var celsius: Double = 20
  var faults: Set<Trouble> = []

  mutating func step(_ board: WorldContext) throws {
    let watts: Double = faults.contains(.overload) ? 200 : 100
    let wattsPerDegree: Double = 2 + (faults.contains(.blockedFan) ? 0 : 25 * board.duty("fan"))
    celsius += (watts - wattsPerDegree * (celsius - Self.room)) * board.seconds / Self.joulesPerDegree

    let sensor: SHT3x.Simulated = try board.chip("air")
    sensor.celsius = celsius
    sensor.fault = faults.contains(.deadSensor) ? .unplugged : nil
  }
}
