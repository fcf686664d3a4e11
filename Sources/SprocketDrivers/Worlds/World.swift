import SprocketCore

/// The plant around a simulated app: a tank that drains while the pump is on, or a room that warms.
///
/// ```swift
/// struct Tank: World {
///   enum Trouble: String, CaseIterable { case leak }
///
///   var litres = 50.0
///   var faults: Set<Trouble> = []
///
///   mutating func step(_ board: WorldContext) {
///     litres += (board.duty("inlet") - (faults.contains(.leak) ? 0.5 : 0.1)) * board.seconds
///     board.set("full", to: litres > 80)
///   }
/// }
/// ```
///
/// A world sees only what the hardware would: it cannot read the frame, and the reducer cannot read it.
public protocol World {
  /// What can go wrong. Tests, scripts and the panel know each case by its raw value, which is one word.
  associatedtype Trouble: Hashable & CaseIterable & RawRepresentable<String> = NoTrouble

  /// What is wrong at present. A test, a script, the panel or `explore` changes it, and ``step(_:)`` acts on it.
  var faults: Set<Trouble> { get set }

  /// The time until the next step, which is at least 1 ms. It is read after each step. By default it is a second.
  var interval: Duration { get }

  /// What the panel and the monitor show, by name. By default it is every number that the world stores.
  var numbers: [String: Double] { get }

  /// Accounts for the time that has passed, and sets what the app senses.
  ///
  /// The first step covers no time and comes before the app starts. An error ends the run.
  mutating func step(_ board: WorldContext) throws
}

extension World {
  public var interval: Duration { .seconds(1) }

  public var numbers: [String: Double] {
    let pairs: [(String, Double)] = Fields.leaves(of: self, limit: 256).compactMap { leaf in
      switch leaf.value {
      case let number as any BinaryFloatingPoint: (leaf.path, Double(number))
      case let number as any BinaryInteger: (leaf.path, Double(number))
      default: nil
      }
    }
    return Dictionary(pairs) { first, _ in first }
  }
}

/// The faults of a world that has none.
public struct NoTrouble: Hashable, CaseIterable, RawRepresentable, Sendable {
  public static var allCases: [NoTrouble] { [] }

  public let rawValue: String

  public init?(rawValue: String) { nil }
}

extension World where Trouble == NoTrouble {
  /// A world has no faults unless it declares them.
  public var faults: Set<NoTrouble> {
    get { [] }
    set {}
  }
}

/// An app that brings a world to `--simulate`. On real hardware the world is never made.
///
/// ```swift
/// extension Filler: AppWithWorld {
///   var world: some World { Tank() }
/// }
/// ```
public protocol AppWithWorld: App {
  /// The type of the world.
  associatedtype Plant: World

  /// The world as it is at the start. It is read after the wiring file has set the app's settings.
  var world: Plant { get }
}
