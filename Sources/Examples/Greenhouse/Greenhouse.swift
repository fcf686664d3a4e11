import Sprocket
import SprocketMQTT
import SprocketModbus
import SprocketParts

/// Waters four zones, keeps the air cool, and shows it all on an LCD and in Home Assistant.
@main struct Greenhouse: App {
  struct Frame: Equatable, Codable {
    var watering: Watering.Frame = Watering.Frame()
    var climate: Climate.Frame = Climate.Frame()
    var energy: Modbus.Reading<Float>?
    var menu: String?
  }

  enum Event: Codable {
    case watering(Watering.Event)
    case climate(Climate.Event)
    case energy(Modbus.Reading<Float>)
    case menu(ControlMenu.Event)
    case reset
  }

  struct Settings: Decodable {
    var pulsesPerLitre: Double = 10
    /// Whether a controller that has stored nothing yet waters at once, as a trial of the pipes.
    var waterAtFirstStart: Bool = false
    var meterAddress: UInt8 = 1
    /// The input register that holds the meter's total in kWh, as a float.
    var energyRegister: UInt16 = 342

    var energy: Modbus.Point<Float> { .input(energyRegister, unit: meterAddress) }
  }

  /// What a person should see to. The LCD shows the first that applies.
  enum Problem: String, CaseIterable {
    case leak
    case noFlow = "no-flow"
    case ventJammed = "vent-jammed"
    case outsideFailed = "outside-failed"
    case frost
    case diskFailed = "disk-failed"
    case airFailed = "air-failed"
    case soilFailed = "soil-failed"
    case meterFailed = "meter-failed"
  }

  var settings: Settings = Settings()
  var seed: Frame { Frame(watering: Watering.Frame(plan: Watering.Plan(isDue: settings.waterAtFirstStart))) }

  func checkSettings(_ check: inout SettingsCheck<Settings>) {
    check.require(\.pulsesPerLitre, atLeast: 1)
  }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .energy(let reading): frame.energy = reading
    case .menu(let menu): frame.menu = menu.text
    case .reset:
      sendToScopes(.watering(.reset), &frame, context)
      frame.climate.vent.reset(at: context.now)
    case .watering, .climate: break
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Control.button("reset", event: .reset)
    Scope(Watering(pulsesPerLitre: settings.pulsesPerLitre), frame: \.watering, event: Event.watering)
    Scope(Climate(), frame: \.climate, event: Event.climate)
    ModbusClient("meter", polling: [Modbus.Poll(settings.energy, every: .seconds(30), event: Event.energy)])
    Control.reading("energy", \.energy?.value, unit: .kilowattHours)
    for problem in Problem.allCases { Control.reading(problem.rawValue, { $0.has(problem) }, unit: .problem) }
    Wire(ControlMenu(knob: "knob-a", "knob-b", button: "knob"), event: Event.menu)
    Wire(HD44780("lcd"), model: { DisplayText($0.menu ?? $0.summary) })
    MQTTBridge("home")
  }
}

extension Greenhouse.Frame {
  func has(_ problem: Greenhouse.Problem) -> Bool {
    switch problem {
    case .leak: watering.plan.lockOut == .leak
    case .noFlow: watering.plan.lockOut == .noFlow
    case .ventJammed: climate.vent.isJammed
    case .frost: climate.frost.isOn || has(.outsideFailed)
    case .diskFailed: watering.isUnsaved
    case .airFailed: climate.air?.failure != nil
    case .outsideFailed: climate.outside?.failure != nil
    case .soilFailed: watering.hasReadSoil && watering.zones.contains { $0.moisture == nil }
    case .meterFailed: energy?.failure != nil
    }
  }

  var summary: String {
    let air: String = climate.air?.reading.map { "\(Int($0.celsius.rounded()))°C" } ?? "--"
    let water: String = watering.step.map { "Watering zone \($0.zone + 1)" } ?? "\(Int(watering.litres)) L used"
    let problem: String? = Greenhouse.Problem.allCases.first(where: has).map { "! \($0.rawValue)" }
    return "\(air) vent \(climate.vent.isClosed ? "shut" : "open")\n\(problem ?? water)"
  }
}
