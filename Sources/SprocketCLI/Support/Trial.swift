import Sprocket
import SprocketJSON

/// The frame of the small apps with which the tool tries sensors and outputs.
struct TrialFrame {
  var isPulsing: Bool = false
  var lifecycle: Lifecycle.Model = Lifecycle.Model()
}

/// An event of a trial. Each case has the name of the device that it concerns.
enum TrialEvent {
  /// The members of a reading. Nil if the part has failed, which it has logged with the cause.
  case reading(String, JSON?)
  case input(String, Input.Event)
  case trip(String, GuardTrip)
  case pulse(isOn: Bool)
  case timeUp
}

extension JSON {
  /// The members of a reading, each as its name and its value.
  var asReading: [String] {
    guard case .object(let members) = self else { return [description] }
    return members.map { member in
      let value: String? = Double(member.value.description).map { "\(($0 * 10_000).rounded() / 10_000)" }
      return "\(member.name) \(value ?? member.value.description)"
    }
  }
}
