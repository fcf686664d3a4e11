import Sprocket
import SprocketParts

/// An app with two I²C buses, which shows on its pins what it has heard, so that the kernel's trace can time it.
@main struct BusRig: App {
  struct Frame: Codable {
    var isPressed: Bool = false
    var hasNear: Bool = false
    var farBlinks: Bool = false
  }

  enum Event: Codable {
    case button(Input.Event)
    case near(SHT3x.Event)
    case far(SHT3x.Event)
    case thermometer(TMP105.Event)
  }

  struct Settings: Decodable {
    /// Makes it an app that only logs what a TMP105 reads.
    var isThermometer: Bool = false
  }

  var settings: Settings = Settings()
  let seed: Frame = Frame()

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .button(let button): frame.isPressed = button.isOn
    case .near(let air): frame.hasNear = air.reading != nil
    case .far(let air): if air.reading != nil { frame.farBlinks.toggle() }
    case .thermometer(let event): if let celsius = event.reading { context.log.info("celsius \(celsius)") }
    }
  }

  var wiring: some Wiring<Frame, Event> {
    if settings.isThermometer { Wire(TMP105(), event: Event.thermometer) } else { buses }
  }

  @WiringBuilder<Frame, Event> var buses: some Wiring<Frame, Event> {
    Wire(Input("button"), event: Event.button)
    Wire(Output("heater"), model: \.isPressed)
    Wire(Output("has-near"), model: \.hasNear)
    Wire(Output("far-blinks"), model: \.farBlinks)
    Wire(SHT3x("near", every: .milliseconds(100)), event: Event.near)
    Wire(SHT3x("far", every: .milliseconds(100)), event: Event.far)
    Wire(PCA9685("dimmer"), model: { _ in [0.25, 1] })
  }
}
