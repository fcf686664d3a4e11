import SprocketCore

extension TimeOfDay: ControlReading {
  public static var controlContent: ControlSpec.Content { .text }
  public var controlValue: ControlValue { .text(description) }
}

extension Control {
  /// Shows a time of day, and lets it be set.
  public static func time(
    _ name: String, _ value: @escaping (Frame) -> TimeOfDay, event: @escaping (TimeOfDay) -> Event
  ) -> Control {
    var spec: ControlSpec = ControlSpec(.time, name, holding: .text)
    spec.readTime = { TimeOfDay($0)?.description }
    return Control(spec, showing: value) { event(TimeOfDay($0.description) ?? TimeOfDay(hour: 0)) }
  }
}
