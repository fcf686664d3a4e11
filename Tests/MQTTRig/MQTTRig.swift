import Sprocket
import SprocketMQTT

/// An app with every type of control, for the tests against a real broker. Its frame counts what reached the reducer.
@main struct MQTTRig: App {
  struct Settings: Decodable {
    /// Whether it is a later version, which has dropped one control and changed the type of another.
    var isLater = false
    /// Whether it also shows a reading in each unit that the library has.
    var showsUnits = false
    /// Whether it publishes 100 kB of its own a hundred times a second.
    var chatters = false
  }

  enum Mode: String, CaseIterable, Codable { case none, eco, boost }
  enum Ring: CaseIterable { case short, long }

  struct Frame: Codable {
    var celsius: Double?
    var setPoint = 20.0
    var minutes = 5
    var mode = Mode.eco
    var isOpen = false
    var isPressed = false
    var label = "hall"
    var start = TimeOfDay(hour: 6)
    var mqtt = MQTTBridge.Model()

    var commands = 0
    var links: [Bool] = []
    var unsent = 0
    var received = 0
    var lastReceived: ByteString = ""
    var openedAt = Instant.zero
    /// How long the door had been open when its guard last tripped.
    var secondsToTrip: Double?
  }

  enum Command: Codable {
    case measure(Double)
    case setPoint(Double)
    case minutes(Int)
    case mode(Mode)
    case open(Bool)
    case label(String)
    case start(TimeOfDay)
    case failSensor, ring, hang
  }

  enum Event: Codable {
    case command(Command)
    case mqtt(MQTTBridge.Event)
    case door(GuardTrip)
    case sensor(Input.Event)
    case tick
  }

  var settings = Settings()
  let seed = Frame()

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .command(let command):
      frame.commands += 1
      obey(command, &frame, context)
    case .mqtt(.received(let message)):
      frame.received += 1
      frame.lastReceived = ByteString(message.payload.prefix(100))
      if message.topic == "rig/echo" { frame.mqtt.publish(message.payload, to: "rig/echoed") }
    case .mqtt(.status(let status)):
      frame.unsent += status.unsentCount
      if status.unsentCount == 0 { frame.links.append(status == .connected) }
    case .door: frame.secondsToTrip = (context.now - frame.openedAt) / .seconds(1)
    case .sensor(let input): frame.isPressed = input.isOn
    case .tick:
      let payload = ByteString([UInt8](repeating: 0x61, count: 10_000))
      for _ in 0..<10 { frame.mqtt.publish(payload, to: "chatter") }
    }
  }

  private func obey(_ command: Command, _ frame: inout Frame, _ context: Context) {
    switch command {
    case .measure(let celsius): frame.celsius = celsius
    case .failSensor: frame.celsius = nil
    case .setPoint(let celsius): frame.setPoint = celsius
    case .minutes(let minutes): frame.minutes = minutes
    case .mode(let mode): frame.mode = mode
    case .open(let isOpen): (frame.isOpen, frame.openedAt, frame.secondsToTrip) = (isOpen, context.now, nil)
    case .label(let text): frame.label = text
    case .start(let time): frame.start = time
    case .ring: context.emit(Ring.long)
    case .hang: while true { _ = ContinuousClock.now }
    }
  }

  private static let units: [ControlUnit] = [
    .celsius, .fahrenheit, .percent, .humidity, .moisture, .pascals, .hectopascals, .bar, .lux, .carbonDioxide, .volts,
    .amperes, .watts, .kilowattHours, .hertz, .litres, .litresUsed, .litresPerMinute, .metres, .kilograms, .seconds,
    .minutes, .hours,
  ]

  var wiring: some Wiring<Frame, Event> {
    Wire(Output("door"), model: \.isOpen, event: Event.door)
    Wire(Output("lamp"), model: \.isPressed)
    Wire(Input("sensor"), event: Event.sensor)
    if settings.chatters { Wire(Ticker(), model: { _ in .milliseconds(10) }, event: { _ in .tick }) }
    Wire(MQTTBridge("home", subscribingTo: ["rig/echo", "rig/in/#"]), model: \.mqtt, event: Event.mqtt)
    controls
    if settings.showsUnits { units }
  }

  @WiringBuilder<Frame, Event> private var controls: some Wiring<Frame, Event> {
    Control.reading("temperature", \.celsius, unit: .celsius)
    Control.reading("open", \.isOpen, unit: .open)
    Control.reading("status", \.mode)
    Control.reading(#"a/b+#%"{{ü}}"#, \.label)
    Control.number("measure", { $0.celsius ?? 0 }, in: -50...100, event: { .command(.measure($0)) })
    Control.number("set-point", \.setPoint, in: 5...35, unit: .celsius, event: { .command(.setPoint($0)) })
    Control.choice("mode", \.mode, event: { .command(.mode($0)) })
    Control.switch("door", \.isOpen, event: { .command(.open($0)) })
    Control.text("label", \.label, maxLength: 40, event: { .command(.label($0)) })
    Control.time("start", \.start, event: { .command(.start($0)) })
    Control.button("ring", event: .command(.ring))
    Control.button("fail", event: .command(.failSensor))
    Control.event("bell", activities: Ring.self)
    if settings.isLater {
      Control.reading("minutes", \.minutes, unit: .minutes)
    } else {
      Control.number("minutes", \.minutes, in: 1...60, unit: .minutes, event: { .command(.minutes($0)) })
      Control.button("hang", event: .command(.hang))
    }
  }

  @WiringBuilder<Frame, Event> private var units: some Wiring<Frame, Event> {
    for (index, unit) in Self.units.enumerated() {
      Control.reading("unit \(index)", \.setPoint, unit: unit)
      Control.number("setting \(index)", \.setPoint, in: 0...100, unit: unit, event: { .command(.setPoint($0)) })
    }
    for (index, unit) in [ControlUnit.problem, .running, .open, .wet, .motion].enumerated() {
      Control.reading("flag \(index)", \.isOpen, unit: unit)
    }
  }
}
