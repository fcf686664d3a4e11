import SprocketSimulation

/// What `explore` demands of an app.
///
/// Conditions are checked whenever the app has settled, and never while its power is cut. They may read the bench and
/// its world, but must not act on them.
public final class Rules {
  private(set) var all: [Rule] = []

  func add(_ rule: Rule) { all.append(rule) }

  /// Demands that a condition holds at every moment. It is also checked at each write to an output or a port, so it
  /// sees what lasts only between two writes.
  public func always(_ name: String, _ condition: @escaping () throws -> Bool) {
    add(Rule(name, demand: .always, condition))
  }

  /// Demands that a condition never lasts for longer than a time. After a power cut, the time starts again.
  public func never(_ name: String, forLongerThan limit: Duration, _ condition: @escaping () throws -> Bool) {
    add(Rule(name, demand: .ends(within: limit), condition))
  }

  /// Demands that each time `cause` becomes true, `effect` is true within a time, even if the cause has passed by then.
  ///
  /// After a power cut, the effect is still owed and the time starts again. Some run must reach the cause.
  public func whenever(
    _ name: String, within limit: Duration, _ cause: @escaping () throws -> Bool,
    then effect: @escaping () throws -> Bool
  ) {
    add(Rule(name, demand: .leads(to: effect, within: limit), cause))
  }

  /// Demands that some run reaches a condition, so that the other rules cannot pass for want of trying.
  public func reaches(_ name: String, _ condition: @escaping () throws -> Bool) {
    add(Rule(name, demand: .sometime, condition))
  }
}

/// One rule, and how it stands in one run.
final class Rule {
  enum Demand {
    case always, sometime
    /// As `always`, but checked only at writes and around inputs, since the condition may be slow.
    case invariant
    case ends(within: Duration)
    case leads(to: () throws -> Bool, within: Duration)
  }

  let name: String
  let demand: Demand
  /// What a failure calls it.
  private let title: String
  private let condition: () throws -> Bool
  private(set) var isTrue: Bool = false
  private(set) var wasEverTrue: Bool = false
  /// When the time began to run.
  private var since: Instant?

  init(title: String, name: String = "", demand: Demand, _ condition: @escaping () throws -> Bool) {
    (self.title, self.name, self.demand, self.condition) = (title, name, demand, condition)
  }

  convenience init(_ name: String, demand: Demand, _ condition: @escaping () throws -> Bool) {
    self.init(title: "the rule '\(name.printable)'", name: name, demand: demand, condition)
  }

  var mustBeReached: Bool {
    switch demand {
    case .sometime, .leads: true
    case .always, .invariant, .ends: false
    }
  }

  /// When the rule will be broken, if nothing changes.
  var due: Instant? {
    guard let since else { return nil }
    switch demand {
    case .ends(let limit), .leads(_, let limit): return since + limit
    case .always, .invariant, .sometime: return nil
    }
  }

  /// Nothing has changed since the last check, so a rule whose time has run out since then was broken when it did.
  /// - Returns: When and how the rule was broken, if it was.
  func check(at now: Instant) throws -> (time: Instant, reason: String)? {
    if let since, let due, now > due {
      let (began, limit): (String, String) = ((since - .zero).readable, (due - since).readable)
      guard case .ends = demand else {
        return (due, "\(title) is broken: its cause came at \(began), and its effect did not follow within \(limit)")
      }
      return (due, "\(title) is broken: that began at \(began), and lasted for longer than \(limit)")
    }
    let wasTrue: Bool = isTrue
    isTrue = try condition()
    wasEverTrue = wasEverTrue || isTrue
    switch demand {
    case .always, .invariant: if !isTrue { return (now, "\(title) is broken at \((now - .zero).readable)") }
    case .sometime: break
    case .ends: since = isTrue ? since ?? now : nil
    case .leads(let effect, _):
      if isTrue, !wasTrue, since == nil { since = now }
      if since != nil, try effect() { since = nil }
    }
    return nil
  }

  func restartTime(at now: Instant) {
    if since != nil { since = now }
  }
}

extension Duration {
  /// In seconds, if it would otherwise be a long count of a small unit.
  var readable: String {
    let microseconds: Int64 = clampedNanoseconds / 1000
    return microseconds < 1_000_000 || microseconds % 1_000_000 == 0
      ? written : "\(Double(microseconds / 1000) / 1000)s"
  }
}
