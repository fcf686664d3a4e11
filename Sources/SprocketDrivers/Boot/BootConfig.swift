import SprocketKinds

/// What a board must be told at boot for the devices of a wiring file to work, and to be safe until an app starts.
package struct BootConfig: Equatable {
  /// One line of a Raspberry Pi's `config.txt`.
  package struct Setting: Equatable, Encodable {
    package var line: String
    /// What it is for, such as "port 'gps'".
    package var purpose: String
    /// What is running once it is in effect.
    var controller: String?
    /// Whether an output is at its unsafe level without it.
    var isUrgent: Bool = false

    private enum CodingKeys: CodingKey { case line, purpose }
  }

  package private(set) var settings: [Setting] = []
  /// What no line can do, as sentences.
  package private(set) var advice: [String] = []

  package init(for plan: HardwarePlan, on board: BoardDescription, directions: PinDirections) {
    for device in plan.devices {
      let purpose = "\(type(of: device).noun) \(device.name.quoted)"
      let resources = device.resources(on: board)
      for resource in resources {
        for line in resource.config { add(Setting(line: line, purpose: purpose, controller: resource.controller)) }
      }
      guard resources.allSatisfy(\.config.isEmpty) else { continue }
      for setup in resources.compactMap(\.setup) where !advice.contains(setup) { advice.append(setup) }
    }
    if !advice.isEmpty, let overlays = board.overlays { advice.append(overlays) }
    // A parameter that follows an overlay is taken for that overlay's.
    settings = settings.filter { !$0.line.hasPrefix("dtoverlay") } + settings.filter { $0.line.hasPrefix("dtoverlay") }
    joinPWMOverlays()
    for pin in plan.pins { hold(pin, isOutput: directions.isOutput(pin), on: board) }
    for channel in plan.devices(of: PWMSpec.self)
    where channel.chip != nil && channel.nanoseconds(for: channel.safeDuty) > 0 {
      advice.append("\(PWMSpec.noun) \(channel.name.quoted) is not at its safe duty until the app starts.")
    }
  }

  private mutating func add(_ setting: Setting) {
    let isSPI = Overlay(setting.line)?.selects != nil
    let same = settings.firstIndex { $0.line == setting.line || (isSPI && $0.controller == setting.controller) }
    guard let same else { return settings.append(setting) }
    // One overlay has all the selects of a bus, up to the highest.
    settings[same].line = max(settings[same].line, setting.line)
    if !settings[same].purpose.contains(setting.purpose) { settings[same].purpose += ", \(setting.purpose)" }
  }

  /// A second `pwm` overlay would take the place of the first.
  private mutating func joinPWMOverlays() {
    let found = settings.indices.filter { Overlay(settings[$0].line)?.name == "pwm" }
    guard found.count > 1, let first = Overlay(settings[found[0]].line), let second = Overlay(settings[found[1]].line)
    else { return }
    let parameters = first.parameters + second.parameters.map { ($0.name + "2", $0.value) }
    settings[found[0]].line = "dtoverlay=pwm-2chan" + parameters.map { ",\($0.0)=\($0.1)" }.joined()
    settings[found[0]].purpose += ", \(settings[found[1]].purpose)"
    advice += found.dropFirst(2).map {
      "Raspberry Pi's overlays route two PWM pins at most, so \(settings[$0].purpose) needs one of your own."
    }
    for index in found.dropFirst().reversed() { settings.remove(at: index) }
  }

  private mutating func hold(_ pin: PinSpec, isOutput: Bool?, on board: BoardDescription) {
    guard let line = pin.line, isOutput != false else { return }
    let (name, isHigh) = (pin.name.quoted, (pin.safe == .on) != pin.isActiveLow)
    let state = pin.safe == .on ? "on" : "off"
    guard !board.configFilters.isEmpty, board.chips["soc"]?.isSameName(as: line.chip) == true else {
      let resistor = "a resistor to \(isHigh ? "its supply" : "ground"), to hold it \(state) until the app starts."
      return advice.append(
        isOutput == nil ? "If \(name) is an output, give it \(resistor)" : "Give \(name) \(resistor)")
    }
    let isDriven = pin.drive == .pushPull || (pin.drive == .openSource) == isHigh
    let text = "gpio=\(line.offset)=" + (isDriven ? (isHigh ? "op,dh" : "op,dl") : (isHigh ? "ip,pu" : "ip,pd"))
    // Driving a pin that is really an input would short it against whatever is connected.
    guard isOutput == true else {
      return advice.append("If \(name) is an output, it needs \(text). To say that it is, give it safe = \"off\".")
    }
    // From power-up, GPIO 0 to 8 are pulled up and the others down.
    settings.append(
      Setting(line: text, purpose: "output \(name), \(state) from power-up", isUrgent: isHigh != (line.offset <= 8)))
  }
}
