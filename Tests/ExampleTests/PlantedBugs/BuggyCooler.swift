import SprocketParts
import SprocketTesting

/// A copy of `cooler` with a bug planted in it. With none, it behaves as the original does.
struct BuggyCooler: App {
  enum Bug: CaseIterable {
    /// The set-point is written once a day to spare the card, so a power cut loses a second change.
    case lostSetPoint
    /// It gives the sensor up after three failures in a row, but a good reading does not reset the count.
    case failuresAddUp
    /// A new set-point works the duty out from the last good reading, even while the sensor is dead.
    case staleReading
  }

  struct Frame {
    var air: SHT3x.Reading?
    var lastGood: SHT3x.Reading?
    var setPoint = 20.0
    var failures = 0
    var duty = 1.0
  }

  enum Event {
    case air(SHT3x.Event)
    case setPoint(Double)
  }

  var bug: Bug?
  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    var reading = frame.air
    switch event {
    case .air(let air):
      if air.reading == nil, bug == .failuresAddUp { frame.failures += 1 }
      frame.air = frame.failures < 3 ? air.reading : nil
      (reading, frame.lastGood) = (frame.air, frame.air ?? frame.lastGood)
    case .setPoint(let celsius):
      frame.setPoint = celsius
      if bug == .staleReading { reading = frame.lastGood }
    }
    frame.duty = reading.map { min(max(($0.celsius - frame.setPoint) / 10, 0), 1) } ?? 1
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(SHT3x("air", every: .seconds(1)), event: Event.air)
    Wire(HardwarePWM("fan"), model: \.duty)
    Wire(Stored("set-point", every: .seconds(bug == .lostSetPoint ? 86_400 : 60)), model: \.setPoint)
    Control.number("set-point", \.setPoint, in: 5...35, unit: .celsius, event: Event.setPoint)
  }
}
