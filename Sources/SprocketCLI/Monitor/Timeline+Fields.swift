import Sprocket
import SprocketJSON
import SprocketRecording

// The list of values: the controls, the world's numbers, and each part of the frame.
extension Timeline {
  private static let fieldLimit: Int = 500

  func fields(from before: State, to after: State) -> [JSON] {
    let controls = (header.controls ?? []).map { Series.Key.value(.controls, $0.name) }
    let world = after.values[.world].keys.sorted().map { Series.Key.value(.world, $0) }
    // The world's numbers are never marked as changed, because no event of the app changes them.
    return controls.map { field($0, was: before[$0], now: after[$0]) }
      + world.prefix(Self.fieldLimit).map { field($0, was: after[$0], now: after[$0]) }
      + fields(ofFrame: before.frame, becoming: after.frame)
  }

  /// In a large frame, the fields that changed come first.
  private func fields(ofFrame before: JSON, becoming after: JSON) -> [JSON] {
    func named(_ json: JSON) -> [(name: String, path: [JSON], value: JSON)] {
      json.leaves.map { (JSON.title(of: $0), $0, $1) }
    }
    let (old, new) = (named(before), named(after))
    let was = Dictionary(old.map { ($0.name, $0.value) }) { $1 }
    let now = Dictionary(new.map { ($0.name, $0.value) }) { $1 }
    // An empty list is a field of its own. When it gains elements, do not show that field as removed.
    let gone = old.filter { now[$0.name] == nil && !($0.value.isEmpty && after.value(at: $0.path) != nil) }
    var fields = new + gone
    if fields.count > Self.fieldLimit {
      fields = fields.filter { was[$0.name] != now[$0.name] } + fields.filter { was[$0.name] == now[$0.name] }
    }
    return fields.prefix(Self.fieldLimit).map { field(.frame($0.path), was: was[$0.name], now: now[$0.name]) }
  }

  private func field(_ key: Series.Key, was: JSON?, now: JSON?) -> JSON {
    let canBePlotted = control(for: key).map { $0.content != "text" } ?? ((now ?? was)?.height != nil)
    return JSON([
      "part": .string(key.part), "path": .string(key.title), "value": shown(now, of: key),
      "was": was == now ? nil : shown(was, of: key), "plot": canBePlotted ? .string(key.json.description) : nil,
    ])
  }

  /// A value as text, with its unit.
  func shown(_ value: JSON?, of key: Series.Key) -> JSON {
    guard case .value = key else { return .string(String((value?.legible ?? "nil").prefix(400))) }
    guard let value, value != .null else { return .string("unknown") }
    let text = value.bool.map { $0 ? "on" : "off" } ?? value.string ?? value.description
    return .string(String((text + (control(for: key)?.unit.map { " " + $0 } ?? "")).prefix(400)).printable)
  }

  /// What is plotted until the user picks: the first few numbers of the controls and of the world.
  static func firstPlots(for header: Header, _ values: Values) -> [Series.Key] {
    let controls = (header.controls ?? []).filter { $0.content == "number" }.map(\.name)
    let keys =
      controls.map { Series.Key.value(.controls, $0) } + values[.world].keys.sorted().map { .value(.world, $0) }
    return Array(keys.prefix(3))
  }

  private func control(for key: Series.Key) -> Header.Control? {
    guard case .value(.controls, let name) = key else { return nil }
    return header.controls?.first { $0.name == name }
  }
}

extension JSON {
  fileprivate var isEmpty: Bool { self == .array([]) || self == .object([]) }
}
