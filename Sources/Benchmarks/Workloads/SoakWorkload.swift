import Sprocket
import SprocketMQTT
import SprocketModbus
import SprocketParts

/// Counts lines as `counter` does, beside a ticker, a sensor and a fan, a Modbus unit and a broker. To "get" it answers
/// with the count, and a 1 or a 0 for whether each of the bus, the unit and the broker is working.
struct Soak: App {
  struct Frame: Codable {
    var count: Int = 0
    var ticks: Int = 0
    var celsius: Double?
    var level: UInt16?
    var isOnline: Bool = false
    var setPoint: Double = 20
    var console: Serial.Model = Serial.Model()
    var writes: Modbus.Writes = Modbus.Writes()
    var mqtt: MQTTBridge.Model = MQTTBridge.Model()
  }

  enum Event: Codable {
    case console(Serial.Event)
    case tick
    case air(SHT3x.Event)
    case level(UInt16?)
    case written
    case mqtt(MQTTBridge.Event)
    case setPoint(Double)
  }

  private static let level: Modbus.Point<UInt16> = .holding(0, unit: 1)

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .console(.received(let line)): obey(line, &frame)
    case .tick: frame.ticks += 1
    // The recorder keeps its last snapshot's text, in which a long number would be one more block on the heap.
    case .air(let air): frame.celsius = air.reading.map { ($0.celsius * 100).rounded() / 100 }
    case .level(let level): frame.level = level
    case .mqtt(.status(let status)) where status.unsentCount == 0: frame.isOnline = status == .connected
    case .setPoint(let celsius):
      frame.setPoint = celsius
      frame.writes.write(UInt16(celsius), to: Self.level)
    default: break
    }
  }

  private func obey(_ line: [UInt8], _ frame: inout Frame) {
    if case "inc" = line {
      frame.count += 1
      frame.console.send("count \(frame.count)\n")
    } else {
      let (bus, unit) = (frame.celsius == nil ? 0 : 1, frame.level == nil ? 0 : 1)
      frame.console.send("\(frame.count) \(bus) \(unit) \(frame.isOnline ? 1 : 0)\n")
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Serial("console", framing: .lines), model: \.console, event: Event.console)
    Wire(Output("led"), model: { !$0.count.isMultiple(of: 2) })
    Wire(Ticker(every: .milliseconds(1)), event: { _ in .tick })
    Wire(SHT3x("air", every: .milliseconds(20)), event: Event.air)
    Wire(HardwarePWM("fan"), model: { ($0.celsius ?? 50) / 50 })
    ModbusClient(
      "meter", polling: [Modbus.Poll(Self.level, every: .milliseconds(20)) { .level($0.value) }], writing: \.writes,
      event: { _ in .written })
    Wire(MQTTBridge("home"), model: \.mqtt, event: Event.mqtt)
    Wire(Stored("set-point"), model: \.setPoint)
    Control.reading("temperature", \.celsius, unit: .celsius)
    Control.reading("level", { $0.level.map(Double.init) })
    Control.number("set-point", \.setPoint, in: 5...35, unit: .celsius, event: Event.setPoint)
  }
}
