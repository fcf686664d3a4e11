import SprocketCore

/// A value that is being picked with a knob, and has not been set yet.
struct MenuDraft {
  private enum Value {
    case number(Double, in: ClosedRange<Double>, step: Double)
    case word(Int, among: [String])
    case hour(TimeOfDay)
    case minute(TimeOfDay)
    /// A button must be turned to "yes", so that a second press by mistake does nothing.
    case confirmation(Bool)
  }

  private let spec: ControlSpec
  private var value: Value

  /// Nil for a control that a knob cannot change.
  init?(of spec: ControlSpec, from current: ControlValue) {
    self.spec = spec
    switch spec.kind {
    case .number:
      guard let range = spec.range, let step = spec.step else { return nil }
      value = .number(current.number ?? range.lowerBound, in: range, step: step)
    case .switch: value = .word(current == .flag(true) ? 1 : 0, among: ["off", "on"])
    case .choice: value = .word(spec.choices.firstIndex(of: current.description) ?? 0, among: spec.choices)
    case .time: value = .hour(TimeOfDay(current.description) ?? TimeOfDay(hour: 0))
    case .button: value = .confirmation(false)
    default: return nil
    }
  }

  /// The value, with brackets round the part that the knob changes.
  var text: String {
    switch value {
    case .number(let number, _, _): "[\(spec.show(.number(number)))]"
    case .word(let index, let words): "[\(words[index])]"
    case .hour(let time): "[\(time.hour.padded(to: 2))]:\(time.minute.padded(to: 2))"
    case .minute(let time): "\(time.hour.padded(to: 2)):[\(time.minute.padded(to: 2))]"
    case .confirmation(let isSure): isSure ? "[yes]" : "[no]"
    }
  }

  /// What to set the control to, or nil to leave it alone.
  var command: String? {
    switch value {
    case .number(let number, _, _): ControlValue.number(number).description
    case .word(let index, let words): words[index]
    case .hour(let time), .minute(let time): time.description
    case .confirmation(let isSure): isSure ? "press" : nil
    }
  }

  mutating func turn(by steps: Int) {
    switch value {
    case .number(let number, let range, let step):
      // Rounded, or three steps of 0.1 would show as 0.30000000000000004.
      let next: Double = ((number + Double(steps) * step) * 1e6).rounded() / 1e6
      value = .number(min(max(next, range.lowerBound), range.upperBound), in: range, step: step)
    case .word(let index, let words): value = .word((index + steps).wrapped(to: words.count), among: words)
    case .hour(let time): value = .hour(TimeOfDay(hour: time.hour + steps, minute: time.minute))
    case .minute(let time): value = .minute(TimeOfDay(hour: time.hour, minute: (time.minute + steps).wrapped(to: 60)))
    case .confirmation(let isSure): value = .confirmation(!isSure)
    }
  }

  /// Goes on from a time's hour to its minute. Returns false if the value is complete.
  mutating func moveToNextField() -> Bool {
    guard case .hour(let time) = value else { return false }
    value = .minute(time)
    return true
  }
}
