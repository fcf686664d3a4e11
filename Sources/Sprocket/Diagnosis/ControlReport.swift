import SprocketJSON
import SprocketRecording

/// One control, as `--describe`, `sprocket get` and `sprocket status` have it.
struct ControlReport: Sendable {
  let spec: ControlSpec
  /// Nil for an app that is not running.
  var state: (value: ControlValue, refusals: Int)?

  var json: JSON {
    func number(_ value: Double?) -> JSON? { value.map { .number(ControlValue.number($0).description) } }
    return JSON([
      "name": .string(spec.name), "type": .string(spec.kind.description),
      "content": spec.content.map { .string($0.description) }, "value": state?.value.json,
      "unit": spec.unit.flatMap { $0.symbol.isEmpty ? nil : .string($0.symbol) },
      "quantity": spec.unit?.quantity.map(JSON.string), "isSettable": .bool(spec.isSettable),
      "takes": spec.accepted.map(JSON.string), "min": number(spec.range?.lowerBound),
      "max": number(spec.range?.upperBound), "step": number(spec.step), "maxLength": spec.maxLength.map { JSON($0) },
      "choices": spec.choices.isEmpty ? nil : .array(spec.choices.map(JSON.string)),
      "refusals": state.map { JSON($0.refusals) },
    ])
  }
}

extension Controls {
  func report(at index: Int) -> ControlReport {
    ControlReport(spec: specs[index], state: (values[index], refusalCounts[index]))
  }

  var reports: [ControlReport] { specs.indices.map(report) }
}
