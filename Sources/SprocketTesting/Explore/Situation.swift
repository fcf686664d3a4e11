import SprocketSimulation

/// The state of a run, with its detail left out. A search counts one that it has not seen before as progress.
struct Situation {
  private static let mostValues: Int = 200

  /// Each flag, case and small count in the frame, each output, and each rule's condition, all together.
  let app: String
  /// The same facts one by one, and with them the rough size of each number and what is wrong with the plant.
  let facts: [String]
  /// The app's part, and what is wrong with the plant.
  let outline: [String]

  init(of trial: Trial) {
    var discrete: [String] = trial.board.pins.filter { !$0.isInput }.map { "\($0.name) \($0.isOn)" }
    discrete += trial.rules.enumerated().map { "rule \($0) \($1.isTrue)" }
    var sizes: [String] = []
    for leaf in Fields.leaves(of: trial.simulation.program.currentFrame, limit: Self.mostValues) {
      discrete.append("\(leaf.path) \(Self.gist(of: leaf))")
      if let size = Self.size(of: leaf.value) { sizes.append("\(leaf.path) ~\(size)") }
    }
    var faults: [String] = (trial.board.world?.faults ?? []).filter(\.isOn).map { "fault \($0.name)" }
    faults += trial.board.ports.filter { !$0.peer.isPlugged }.map { "unplugged \($0.name)" }
    app = discrete.joined(separator: "\n")
    facts = discrete + sizes + faults + [app]
    outline = faults + [app]
  }

  private static func gist(of leaf: Fields.Leaf) -> String {
    if let count = leaf.value as? any BinaryInteger { return "\(min(max(Int(clamping: count), -1), 4))" }
    if leaf.value is Bool || leaf.text == "nil" { return leaf.text }
    return Mirror(reflecting: leaf.value).displayStyle == .set ? leaf.text : EnumCases.name(of: leaf.value) ?? ""
  }

  /// A number's sign and power of two.
  private static func size(of value: Any) -> Int? {
    let number: Double? =
      switch value {
      case let number as any BinaryFloatingPoint: Double(number)
      case let number as any BinaryInteger: Double(number)
      case let duration as Duration: duration / .seconds(1)
      default: nil
      }
    return number.map { $0.isNormal ? (max(min($0.exponent, 60), -4) + 5) * ($0 < 0 ? -1 : 1) : 0 }
  }
}
