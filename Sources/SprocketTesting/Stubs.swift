/// A feedback or a driver that a bench must not run, so that no test reaches a network or a disk.
public struct StubTarget: Hashable, Sendable, ExpressibleByStringInterpolation, CustomStringConvertible {
  /// A feedback's name or a driver's type. Nil for every feedback.
  private let name: String?
  /// Picks one driver among those of a type.
  private let instance: String?

  /// The feedback or the named wire with this name, after the prefix of any scope that it is in.
  public init(stringLiteral name: String) {
    self.init(name: name)
  }

  private init(name: String?, instance: String? = nil) {
    (self.name, self.instance) = (name, instance)
  }

  /// Every feedback.
  public static var allEffects: StubTarget { StubTarget(name: nil) }

  /// Every driver of a type, or those in the scope with a prefix.
  public static func driver(_ type: (some Driver).Type, prefix: String = "") -> StubTarget {
    StubTarget(name: prefix + WireBlueprint.name(of: type))
  }

  /// One driver of a type: the one that uses the device called `name`, or whose wire is `named` so.
  public static func driver(_ type: (some Driver).Type, name: String) -> StubTarget {
    StubTarget(name: WireBlueprint.name(of: type), instance: name)
  }

  public var description: String {
    name.map { "'\($0)'" + (instance.map { " called '\($0.printable)'" } ?? "") } ?? "any feedback"
  }

  fileprivate func matches(_ wire: WireBlueprint) -> Bool {
    guard let name else { return wire.origin != nil }
    if let instance, !(wire.claims.map(\.name) + [wire.prefix + wire.name]).contains(where: instance.isSameName) {
      return false
    }
    return [wire.name, WireBlueprint.name(of: wire.driverType)].contains { name == $0 || name == wire.prefix + $0 }
  }
}

/// The stubs of one bench.
struct Stubs {
  private let wires: [WireBlueprint]
  /// For each wire of the program, its stub if it has one.
  private let all: [Stub?]

  init(_ targets: [StubTarget], in program: inout Program) throws {
    for target in targets where target != .allEffects && !program.wires.contains(where: target.matches) {
      // A slip in a name would otherwise let the real thing run.
      throw Fault(.other, "there is no \(target) to stub; the wiring has \(Self.names(of: program.wires))")
    }
    for index in program.wires.indices where targets.contains(where: { $0.matches(program.wires[index]) }) {
      program.wires[index].stub = Stub()
    }
    wires = program.wires.filter { $0.stub != nil }
    all = program.wires.map(\.stub)
  }

  /// A fresh program of the same app, with the same stubs.
  func applied(to program: Program) -> Program {
    var program: Program = program
    for (index, stub) in zip(program.wires.indices, all) { program.wires[index].stub = stub }
    return program
  }

  func find(_ target: StubTarget) throws -> Stub {
    let matches = wires.filter(target.matches)
    guard matches.count == 1, let stub = matches[0].stub else {
      throw Fault(
        .other, "\(target) must be exactly one stub, but is \(matches.count); the stubs are \(Self.names(of: wires))")
    }
    return stub
  }

  private static func names(of wires: some Sequence<WireBlueprint>) -> String {
    let names: [String] = wires.map { wire in
      wire.prefix + wire.name + (wire.claims.first.map { " '\($0.name.printable)'" } ?? "")
    }
    return "[\(names.joined(separator: ", "))]"
  }
}

extension TestBench {
  /// Has a stub emit an event, as its driver or effect would have. It passes through the wire and any scopes.
  public func emit<Emitted>(
    _ event: Emitted, from target: StubTarget, file: StaticString = #filePath, line: UInt = #line
  ) {
    act(file, line) { _ in
      let stub = try stubs.find(target)
      guard stub.eventType == Emitted.self else {
        throw Fault(.other, "\(target) emits \(stub.eventType), not \(Emitted.self)")
      }
      stub.emit(event)
    }
  }

  /// All that a stub was asked to do: the models that its driver was shown, or the inputs its effect was started with.
  public func inputs<Input>(
    to target: StubTarget, as _: Input.Type = Input.self, file: StaticString = #filePath, line: UInt = #line
  )
    -> [Input]
  {
    checking(file, line) {
      try stubs.find(target).inputs.map { input in
        guard let input = input as? Input else {
          throw Fault(.other, "\(target) takes \(type(of: input)), not \(Input.self)")
        }
        return input
      }
    } ?? []
  }
}
