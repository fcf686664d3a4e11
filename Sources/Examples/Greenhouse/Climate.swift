import Sprocket
import SprocketParts

/// Opens the vent when the air is warm, runs the fan when that is not enough, and watches for frost.
struct Climate: Component {
  struct Frame: Equatable, Codable {
    var air: SHT3x.Event?
    var outside: DS18B20.Event?
    var isDoorOpen: Bool = false
    var ventAt: Double = 26
    var warm: Hysteresis = Hysteresis(onAt: 26, offAt: 22)
    var hot: Hysteresis = Hysteresis(onAt: 29, offAt: 27)
    var frost: Hysteresis = Hysteresis(onAt: 2, offAt: 4)
    var vent: TwoWayMotor.Frame = TwoWayMotor.Frame()
    /// While the air is hot, it rises in tenths to full speed at 8° above `ventAt`.
    var fan: Double = 0
  }

  enum Event: Codable {
    case air(SHT3x.Event)
    case outside(DS18B20.Event)
    case door(Input.Event)
    case vent(TwoWayMotor.Event)
    case ventAt(Double)
  }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .air(let air): frame.air = air
    case .outside(let outside): frame.outside = outside
    case .door(let door): frame.isDoorOpen = door.isOn
    case .ventAt(let celsius): frame.ventAt = celsius
    case .vent: break
    }
    frame.frost.update(frame.outside?.reading?.celsius)
    guard let air = frame.air, air.reading != nil || frame.outside != nil else { return }
    // Without its sensor, the air is taken to be 10° warmer than outside. Without either, it is taken to be hot.
    let celsius: Double = air.reading?.celsius ?? frame.outside?.reading.map { $0.celsius + 10 } ?? 50
    (frame.warm.onAt, frame.warm.offAt) = (frame.ventAt, frame.ventAt - 4)
    (frame.hot.onAt, frame.hot.offAt) = (frame.ventAt + 3, frame.ventAt + 1)
    frame.vent.move(open: frame.warm.update(celsius), at: context.now)
    let speed: Double = min(((celsius - frame.ventAt) / 8 * 10).rounded() / 10, 1)
    frame.fan = frame.hot.update(celsius) && !frame.isDoorOpen ? speed : 0
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(SHT3x("air", every: .seconds(10)), event: Event.air)
    Wire(DS18B20("outside", every: .seconds(30)), event: Event.outside)
    Wire(Input("door"), event: Event.door)
    Scope(TwoWayMotor(timeout: .seconds(40)), frame: \.vent, event: Event.vent, prefix: "vent-")
    Wire(HardwarePWM("fan"), model: \.fan)
    Wire(Output("fan-power"), model: { $0.fan > 0 })
    Wire(Stored("vent-at").savingAtOnce(), model: \.ventAt)
    Control.number("vent-at", \.ventAt, in: 15...35, step: 0.5, unit: .celsius, event: Event.ventAt)
    Control.reading("temperature", \.air?.reading?.celsius, unit: .celsius)
    Control.reading("humidity", \.air?.reading?.humidity, unit: .humidity)
    Control.reading("outdoors", \.outside?.reading?.celsius, unit: .celsius)
    Control.reading("vent", { !$0.vent.isClosed }, unit: .open)
    Control.reading("fan-speed", { $0.fan * 100 }, unit: .percent)
    Control.reading("door-open", \.isDoorOpen, unit: .open)
  }
}
