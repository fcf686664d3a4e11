import Sprocket

/// One bed: how wet its soil is, and how it is to be watered.
struct Zone: Component {
  struct Choices: Equatable, Codable {
    var minutes: Int = 5
    var wetAt: Double = 40
  }

  struct Frame: Equatable, Codable {
    var choices: Choices = Choices()
    var volts: Double?

    /// Nil for a voltage that no working probe gives.
    var moisture: Double? { volts.flatMap { (0.5...3.1).contains($0) ? Zone.probe($0) : nil } }
    /// With no reading, the schedule alone decides.
    var needsWater: Bool { choices.minutes > 0 && moisture ?? 0 < choices.wetAt }
  }

  enum Event: Codable {
    case minutes(Int)
    case wetAt(Double)
  }

  /// From a capacitive probe's volts to percent.
  static let probe: Calibration = [2.8: 0, 1.2: 100]

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .minutes(let minutes): frame.choices.minutes = minutes
    case .wetAt(let percent): frame.choices.wetAt = percent
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Stored("choices").savingAtOnce(), model: \.choices)
    Control.reading("moisture", \.moisture, unit: .moisture)
    Control.number("minutes", \.choices.minutes, in: 0...30, unit: .minutes, event: Event.minutes)
    Control.number("wet-at", \.choices.wetAt, in: 5...100, unit: .moisture, event: Event.wetAt)
  }
}
