import SprocketCore
import SprocketSimulation

/// What the panel remembers between one drawing and the next.
struct PanelState {
  private static let trafficKept: Int = 40

  let title: String
  let startedAt: Instant
  var waveforms: [String: Waveform] = [:]
  var trends: [String: Trend] = [:]
  var traffic: [String: [SimulatedBoard.Traffic]] = [:]

  var selection: Item?
  /// The first row that is shown.
  var top: Int = 0
  /// Whether the view keeps the selection in sight. Scrolling by pages ends that.
  var followsSelection: Bool = true
  /// The groups that the user has folded or unfolded.
  var isOpen: [Item: Bool] = [:]
  /// What has been typed and not yet sent.
  var drafts: [Item: String] = [:]
  /// Why the last key did nothing.
  var complaint: String?

  /// When the speed last changed, how far the waveforms had come by then, and the speed since.
  private var scale: (since: Instant, drawn: Duration, speed: Int64)

  init(title: String, startedAt: Instant) {
    (self.title, self.startedAt, scale) = (title, startedAt, (startedAt, .zero, 1))
  }

  /// A time on the waveforms' axis, which moves at the same rate whatever the simulation's speed.
  func drawn(_ time: Instant) -> Duration {
    scale.drawn + .nanoseconds((time.nanoseconds - scale.since.nanoseconds) / scale.speed)
  }

  mutating func noteSpeed(_ speed: Int64, at time: Instant) {
    scale = (time, drawn(time), speed)
  }

  mutating func record(_ entry: SimulatedBoard.Traffic) {
    switch entry.kind {
    case .input(let isOn), .output(let isOn):
      let time: Duration = drawn(entry.time)
      waveforms[entry.name, default: Waveform()].record(isOn: isOn, at: time)
    case .received, .transmitted, .changed, .plugged:
      traffic[entry.name, default: []].append(entry)
      if traffic[entry.name]?.count ?? 0 > Self.trafficKept { traffic[entry.name]?.removeFirst() }
    }
  }

  mutating func record(_ numbers: [(name: String, value: Double)], at time: Instant) {
    let time: Duration = drawn(time)
    let updated: [(String, Trend)] = numbers.map { name, value in
      var trend: Trend = trends[name] ?? Trend()
      trend.record(value, at: time)
      return (name, trend)
    }
    trends = Dictionary(updated) { $1 }
  }

  /// A time by the panel's own clock, which starts with the run.
  func seconds(_ time: Instant, places: Int) -> String {
    "\((Instant.zero + (time - startedAt)).description.dropLast(7 - places)) s"
  }

  func text(of field: Fields.Leaf) -> String {
    if let number = field.value as? Double { return number.brief }
    guard let time = field.value as? Instant, time >= startedAt else { return field.text }
    return seconds(time, places: 3)
  }
}

extension Double {
  /// The number to three decimal places, unless that would hide it.
  var brief: String { (0.001..<1e12).contains(magnitude) ? "\((self * 1000).rounded() / 1000)" : "\(self)" }
}

extension SimulatedBoard {
  var inputs: [Pin] { pins.filter(\.isInput) }
}
