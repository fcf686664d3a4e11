/// Something that an app shows to the outside, or lets the outside change.
///
/// ```swift
/// Control.reading("temperature", \.air?.celsius, unit: .celsius)
/// Control.number("set-point", \.setPoint, in: 5...35, unit: .celsius, event: Event.setPoint)
/// ```
///
/// One declaration serves `sprocket get` and `set`, MQTT, Home Assistant, Prometheus, the panel, scripts and tests.
/// A control never writes the frame. A change that it accepts becomes an event, and the reducer decides.
public struct Control<Frame, Event>: Wiring {
  private let wire: Wire<Frame, Event>

  public var wires: WireGroup<Frame, Event> { return wire.wires }

  @usableFromInline package init(_ spec: ControlSpec, _ wire: Wire<Frame, Event>) {
    var blueprint: WireBlueprint = wire.blueprint
    (blueprint.control, blueprint.givenName) = ({ spec }, "\(spec.name) control")
    self.wire = Wire(blueprint: blueprint)
  }

  /// `event` gets only values that the spec has accepted.
  @inlinable package init<Value: ControlReading>(
    _ spec: ControlSpec, showing value: @escaping (Frame) -> Value, event: ((ControlValue) -> Event)?
  ) {
    self.init(spec, Wire(ControlDriver<Value> { $0.controlValue }, model: value, event: event))
  }

  @inlinable init<Value: Equatable>(
    _ spec: ControlSpec, showing value: @escaping (Frame) -> Value?, among choices: [Value],
    event: ((ControlValue) -> Event)?
  ) {
    let driver = ControlDriver<Value?> { spec.value(ofChoice: $0.flatMap(choices.firstIndex)) }
    self.init(spec, Wire(driver, model: value, event: event))
  }

  // MARK: Showing

  /// Shows a number, a `Bool` or a `String`. Nil and NaN show as unknown, so give nil until there is a reading.
  @inlinable public static func reading<Value: ControlReading>(
    _ name: String, _ value: @escaping (Frame) -> Value, unit: ControlUnit? = nil
  ) -> Control {
    Control(ControlSpec(.reading, name, holding: Value.controlContent, unit: unit), showing: value, event: nil)
  }

  /// Shows which case an enum is in.
  @inlinable public static func reading<Value: CaseIterable & Equatable>(
    _ name: String, _ value: @escaping (Frame) -> Value?
  ) -> Control {
    let cases: [Value] = Array(Value.allCases)
    return Control(ControlSpec(.reading, name, among: cases), showing: value, among: cases, event: nil)
  }

  /// Announces each activity of this type that the reducer emits, such as the ring of a doorbell.
  public static func event<Activity: CaseIterable & Equatable>(_ name: String, activities: Activity.Type) -> Control {
    let cases: [Activity] = Array(Activity.allCases)
    let spec: ControlSpec = ControlSpec(.event, name, among: cases)
    let driver = ControlDriver<Activity> { spec.value(ofChoice: cases.firstIndex(of: $0)) }
    return Control(spec, Wire(driver, activities: Activity.self))
  }

  // MARK: Changing

  /// Shows a flag, and lets it be switched on and off.
  @inlinable public static func `switch`(
    _ name: String, _ isOn: @escaping (Frame) -> Bool, event: @escaping (Bool) -> Event
  ) -> Control {
    Control(ControlSpec(.switch, name, holding: .flag), showing: isOn) { event($0 == .flag(true)) }
  }

  /// Shows a number, and lets it be set within a range. `step` is how far a slider moves it.
  @inlinable public static func number(
    _ name: String, _ value: @escaping (Frame) -> Double, in range: ClosedRange<Double>, step: Double? = nil,
    unit: ControlUnit? = nil, event: @escaping (Double) -> Event
  ) -> Control {
    Control(ControlSpec(number: name, in: range, step: step, unit: unit), showing: value) { event($0.number ?? 0) }
  }

  /// Shows a whole number, and lets it be set within a range. `step` is how far a slider moves it.
  @inlinable public static func number(
    _ name: String, _ value: @escaping (Frame) -> Int, in range: ClosedRange<Int>, step: Int = 1,
    unit: ControlUnit? = nil, event: @escaping (Int) -> Event
  ) -> Control {
    Control(ControlSpec(wholeNumber: name, in: range, step: step, unit: unit), showing: value) {
      event(Int($0.number ?? 0))
    }
  }

  /// Shows which case an enum is in, and lets another be chosen. A case is known by its raw string, or else its name.
  @inlinable public static func choice<Value: CaseIterable & Equatable>(
    _ name: String, _ value: @escaping (Frame) -> Value, event: @escaping (Value) -> Event
  ) -> Control {
    choice(name, value, among: Array(Value.allCases), event: event)
  }

  /// Shows which of some values is in force, and lets another be chosen. Any other value shows as unknown.
  @inlinable public static func choice<Value: Equatable>(
    _ name: String, _ value: @escaping (Frame) -> Value, among choices: [Value], event: @escaping (Value) -> Event
  ) -> Control {
    let spec: ControlSpec = ControlSpec(.choice, name, among: choices)
    return Control(spec, showing: { value($0) }, among: choices, event: { event(choices[spec.choice(in: $0)]) })
  }

  /// Shows text, and lets it be set to one line of up to `maxLength` characters, which is at most 255.
  @inlinable public static func text(
    _ name: String, _ value: @escaping (Frame) -> String, maxLength: Int = ControlSpec.longestText,
    event: @escaping (String) -> Event
  ) -> Control {
    Control(ControlSpec(text: name, maxLength: maxLength), showing: value) { event($0.description) }
  }

  /// Lets an event be sent, such as one that resets an alarm.
  public static func button(_ name: String, event: Event) -> Control {
    Control(ControlSpec(.button, name, holding: nil), Wire(ControlDriver<Void> { _ in .unknown }) { _ in event })
  }
}
