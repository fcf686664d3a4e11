/// One wire or many, between an app's frame and events and its drivers.
///
/// Name a group of wires with a property or a function:
///
/// ```swift
/// @WiringBuilder<Frame, Event> var lamps: some Wiring<Frame, Event> {
///   for index in 0..<4 { Wire(Output("lamp\(index)"), model: { $0.level > index }) }
/// }
/// ```
public protocol Wiring<Frame, Event> {
  /// The frame that the wires read their models from.
  associatedtype Frame
  /// The event that the wires wrap their drivers' events in.
  associatedtype Event

  /// The wires, in the order they render.
  @WiringBuilder<Frame, Event> var wires: WireGroup<Frame, Event> { get }
}

/// Any number of wires, in the order they render.
public struct WireGroup<Frame, Event>: Wiring {
  @usableFromInline var blueprints: [WireBlueprint] = []
  /// The reducers of the scopes among the wires, lifted to this frame and event.
  @usableFromInline var reducers: [ChildReducer] = []
  /// Those scopes, and the scopes within them.
  var scopes: [ScopeID] = []

  init(blueprints: [WireBlueprint]) {
    self.blueprints = blueprints
  }

  @usableFromInline init(joining groups: [WireGroup]) {
    blueprints = groups.flatMap(\.blueprints)
    reducers = groups.flatMap(\.reducers)
    scopes = groups.flatMap(\.scopes)
  }

  /// Gathers wires into a group.
  public init(@WiringBuilder<Frame, Event> _ content: () -> WireGroup) {
    self = content()
  }

  public var wires: WireGroup { return self }
}

/// Builds wiring from a list of wires, with `if`, `switch`, `for` and nested groups.
///
/// The list is built once, at the start, so its conditions can read the app's settings but not the frame.
@resultBuilder public enum WiringBuilder<Frame, Event> {
  // A wiring is one long function. If these were inlined into it, the optimiser's time would grow with its square.

  /// Adds a wire. This overload lets its types be inferred.
  @inline(never)
  public static func buildExpression(_ wire: Wire<Frame, Event>) -> WireGroup<Frame, Event> { wire.wires }

  /// Adds a group. This overload lets its types be inferred.
  @inline(never)
  public static func buildExpression(_ group: WireGroup<Frame, Event>) -> WireGroup<Frame, Event> { group }

  /// Adds a feedback. This overload lets its types be inferred.
  @inline(never)
  public static func buildExpression(_ feedback: Feedback<Frame, Event>) -> WireGroup<Frame, Event> { feedback.wires }

  /// Adds a scope. This overload lets its types be inferred.
  @inline(never)
  public static func buildExpression(_ scope: Scope<Frame, Event>) -> WireGroup<Frame, Event> { scope.wires }

  /// Adds a control. This overload lets its types be inferred.
  @inline(never)
  public static func buildExpression(_ control: Control<Frame, Event>) -> WireGroup<Frame, Event> { control.wires }

  /// Adds a history. This overload lets its types be inferred.
  @inline(never)
  public static func buildExpression(_ history: History<Frame, Event>) -> WireGroup<Frame, Event>
  where Frame: Sendable { history.wires }

  /// Adds any wiring.
  @inline(never)
  public static func buildExpression(_ wiring: some Wiring<Frame, Event>) -> WireGroup<Frame, Event> { wiring.wires }

  /// Joins the statements of a block.
  @inline(never) public static func buildBlock(_ groups: WireGroup<Frame, Event>...) -> WireGroup<Frame, Event> {
    buildArray(groups)
  }

  /// Joins the passes of a `for` loop.
  public static func buildArray(_ groups: [WireGroup<Frame, Event>]) -> WireGroup<Frame, Event> {
    WireGroup(joining: groups)
  }

  /// Supports `if` without `else`.
  public static func buildOptional(_ group: WireGroup<Frame, Event>?) -> WireGroup<Frame, Event> {
    group ?? buildBlock()
  }

  /// Supports `if` with `else`, and `switch`.
  public static func buildEither(first group: WireGroup<Frame, Event>) -> WireGroup<Frame, Event> { group }

  /// Supports `if` with `else`, and `switch`.
  public static func buildEither(second group: WireGroup<Frame, Event>) -> WireGroup<Frame, Event> { group }
}
