import Sprocket
import SprocketMQTT
import SprocketParts

/// Runs a fan faster the further the air is above a set-point, and at full speed when it cannot tell.
@main struct Cooler: App {
  struct Frame: Equatable, Codable {
    var air: SHT3x.Reading?
    var setPoint: Double = 20

    var duty: Double { air.map { min(max(($0.celsius - setPoint) / 10, 0), 1) } ?? 1 }
  }

  enum Event: Codable {
    case air(SHT3x.Event)
    case setPoint(Double)
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .air(let air): frame.air = air.reading
    case .setPoint(let celsius): frame.setPoint = celsius
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(SHT3x("air", every: .seconds(1)), event: Event.air)
    Wire(HardwarePWM("fan"), model: \.duty)
    Wire(Stored("set-point"), model: \.setPoint)
    Control.reading("temperature", \.air?.celsius, unit: .celsius)
    Control.number("set-point", \.setPoint, in: 5...35, unit: .celsius, event: Event.setPoint)
    MQTTBridge("home")
  }
}
