/// A wire before it runs. Each loop makes its own copy of the driver from it.
@usableFromInline package struct WireBlueprint {
  package var claims: [Claim]
  /// What a test calls the wire: a feedback's name, or its driver's type.
  package var name: String { givenName ?? Self.name(of: driverType) }
  var givenName: String?
  package let driverType: Any.Type
  /// Where a feedback was declared.
  package var origin: Origin?
  /// Set by a test, to keep the driver from running.
  package var stub: Stub?
  package internal(set) var disclosure: Disclosure = .full
  /// For a history, how many frames it holds.
  package internal(set) var historyDepth: Int = 0
  /// Set for the wire of a control. As a closure, it costs other wires next to nothing.
  var control: (() -> ControlSpec)?
  /// What enclosing scopes put before the names that the driver uses.
  package internal(set) var prefix: String = ""
  /// The innermost scope that holds the wire, and then those within that. Empty for a wire of the app's own.
  var scopes: [ScopeID] = []
  var makeOperations: (Stub?) -> WireOperations
  /// The type of the model, for a wire that reads it from the frame.
  @usableFromInline var modelType: Any.Type = Never.self
  @usableFromInline var clearsCommands: Bool = false
  @usableFromInline var restoresModel: Bool = false
  /// What the driver needs and the wire does not give it.
  private var lacks: WireNeeds = []
  /// Why the app cannot start, if that was known when the wiring was read.
  var mistake: (any Error)?

  @usableFromInline init(_ driver: some Driver, makeOperations: @escaping (Stub?) -> WireOperations) {
    claims = driver.claims
    driverType = type(of: driver)
    self.makeOperations = makeOperations
  }

  @inlinable init<D: Driver, Kept>(_ driver: D, keeping _: Kept.Type, _ operations: WireOperations) {
    self.init(driver) { stub in
      var running = operations
      running.box = DriverBox<D, Kept>(driver, stub: stub)
      if stub != nil { running.renderAgain = running.render }
      return running
    }
    if operations.hasModel { modelType = D.Model.self }
    (clearsCommands, restoresModel) = (operations.clearsCommands, operations.restoresModel)
    noteLacks(of: driver, operations)
  }

  @usableFromInline mutating func noteLacks(of driver: some Driver, _ operations: WireOperations) {
    lacks = driver.lacks(isRendered: operations.hasModel || operations.isFollower, isHeard: operations.isHeard)
  }

  /// A warning and its fix, for a wire that can have no effect.
  package var warning: String? {
    guard !lacks.isEmpty else { return nil }
    let labels = (lacks.contains(.model) ? ["'model:'"] : []) + (lacks.contains(.event) ? ["'event:'"] : [])
    let effect = lacks.contains(.model) ? "it does nothing" : "the app never hears it"
    return "warning: \(title) has no \(labels.joined(separator: " and no ")), so \(effect)\n"
      + "  fix: give it what it lacks, or remove the wire"
  }

  private var title: String { "the wire of \(name)\(claims.first.map { " '\($0.name)'" } ?? "")" }

  /// Refuses a wire that would never clear its commands, or never restore its model. The compiler cannot: it passes
  /// over an unavailable initialiser for one that is available.
  func check() throws {
    if let mistake { throw mistake }
    let wouldNotClear = !clearsCommands && modelType is any CommandModel.Type
    guard wouldNotClear || (!restoresModel && driverType is any RestoringDriver.Type) else { return }
    throw Fault(
      .other,
      "\(title) has to change its model; "
        + "give 'model:' as a key path to a 'var' of the frame, such as \\.part, with no closure and no 'changed:'")
  }

  package static func name(of type: Any.Type) -> String { "\(type)" }
}
