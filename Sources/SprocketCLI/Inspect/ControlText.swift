import Sprocket
import SprocketJSON

/// One control of a running app, for a person.
struct ControlText {
  let control: JSON

  var name: String { control["name"]?.string?.printable ?? "" }

  /// The value alone, as `sprocket set` would take it.
  var value: String {
    switch control["value"] {
    case .bool(let isOn): ControlValue.flag(isOn).description
    case .number(let digits): digits
    case .string(let text): text.printable
    default: ControlValue.unknown.description
    }
  }

  /// The value with its unit, and what may be done with it.
  var details: String {
    guard control["type"]?.string != "button" else { return "(a button)".coloured(.dim) + refusals }
    let unit: String? = control["value"] == .null ? nil : control["unit"]?.string?.printable
    let takes: String? = control["takes"]?.string.map { " (takes \($0.printable))".coloured(.dim) }
    return [value, unit, takes].compactMap { $0 }.joined(separator: " ") + refusals
  }

  private var refusals: String {
    let count: Int = control["refusals"]?.integer ?? 0
    return count == 0 ? "" : ", \(count) refused".coloured(.yellow)
  }
}
