/// One device of a running app: what the wiring file says of it, and what Sprocket does for it.
public struct Device<Kind: DeviceKind> {
  /// Its table.
  public let spec: Kind
  /// What the app uses it as.
  public let claim: Claim
  /// Its stand-in, or nil if it is real.
  public let simulated: Kind.Simulated?
  /// Takes note of what it does, for recordings and `sprocket status`.
  public let probe: DeviceProbe
  /// Stops later writes from undoing the device's safe actions.
  public let latch: SafeLatch

  /// The device as a message names it.
  public var title: String { "\(Kind.noun) '\(spec.name)'" }
}

extension DriverContext {
  /// A device that the driver has declared in its claims. Call it from `start`.
  /// - Parameters:
  ///   - kind: Its kind.
  ///   - name: Its name, without the prefix of any scope.
  ///   - claim: The claim that the driver must have made, as source code has it, for a message.
  ///   - role: The role that the claim must have, if it matters.
  public func device<Kind: DeviceKind>(
    _ kind: Kind.Type, named name: String, role: String? = nil, claimedBy claim: String? = nil
  ) throws -> Device<Kind> {
    let (board, full) = (try board(), qualified(name))
    guard
      let made = claims.first(where: { $0.section == Kind.section && $0.name == full && role ?? $0.role == $0.role })
    else {
      let spelling = claim ?? "Claim(\(kind).self, \"\(name)\")"
      throw Fault(.other, "a driver opened '\(name)' without declaring it; add \(spelling) to its claims")
    }
    guard let device = board.device(kind, for: made) else {
      throw Fault(.configuration, "the wiring file has no [\(Kind.section).\(full)]; add it")
    }
    return device
  }

  /// Whether the wiring file has the table of a device that the driver has claimed. Only an optional kind can lack it.
  public func hasDevice<Kind: DeviceKind>(_ kind: Kind.Type, named name: String) throws -> Bool {
    try board().device(kind, for: Claim(kind, qualified(name))) != nil
  }

  /// What a kind's `start` returned, if the app has a device of that kind.
  public func shared<Shared: SharedHardware>(_: Shared.Type) throws -> Shared? {
    try board().shared.lazy.compactMap { $0 as? Shared }.first
  }

  func board() throws -> Board {
    guard let board = devices as? Board else {
      throw Fault(.other, "this loop has no hardware; this driver needs an app or a test bench")
    }
    return board.part(for: claims)
  }
}
