/// All that Sprocket knows of one sort of hardware. A value is one table of the wiring file, such as `[can.bus]`.
///
/// Nothing registers a kind: it is found from the ``Claim`` that a driver makes for it. `docs/writing-a-driver.md`
/// walks through one.
public protocol DeviceKind: Sendable {
  /// What stands in for a device in a simulation: a ``SimulatedPeer``, or with ``hasLevel``, a ``SimulatedLevel``.
  associatedtype Simulated: SimulatedDevice

  // MARK: The wiring file

  /// The name of its section, such as "can".
  static var section: String { get }
  /// What a message calls one device, such as "CAN bus".
  static var noun: String { get }
  /// The keys of a minimal table, such as `interface = "can0"`. Error messages suggest them.
  static var example: String { get }
  /// Keys that are ways of saying one thing, so that an override which gives any of them replaces them all.
  static var alternativeKeys: [String] { get }
  /// Whether a device is on or off, and so is drawn as a waveform. Otherwise its traffic is bytes.
  static var hasLevel: Bool { get }
  /// Whether an app may run without the table of a device that it claims. Its driver then asks `hasDevice` first.
  static var isOptional: Bool { get }

  /// The name of its table.
  var name: String { get }

  /// Reads a table. A mistake is reported through the table or the value, and reading goes on.
  init(name: String, table: WiringTable, board: BoardChoice)
  /// Makes a device for a simulation that has no wiring file.
  init(standingInFor name: String)

  /// Where it is, in a few words, for `sprocket check`.
  func summary(on board: BoardDescription?) -> String
  /// The pins, addresses and paths that the device uses. A file that gives one of them to another device is refused.
  func resources(on board: BoardDescription?) -> [Resource]
  /// Checks the kind's tables against each other, after each has been read. It runs once for the file alone, and again
  /// with the app's claims.
  static func check(_ section: WiringSection<Self>)
  /// Claims for devices that no driver claims but the wiring file needs, such as an input that a guard watches.
  static func impliedClaims(of devices: [Self], besides claims: [Claim]) -> [Claim]

  // MARK: Running

  /// Makes the device's stand-in. It may change the value, as by giving it an address in the simulation.
  mutating func simulate(_ context: SimulationContext) -> Simulated
  /// Runs before any driver starts. It may refuse the run, and returns what the kind's devices share.
  static func start(_ devices: [Device<Self>], _ context: DriverContext) throws -> (any SharedHardware)?

  // MARK: The safe state

  /// What makes the device safe at a stop, in a crash, and for `--safe-state`. It is asked for at the start.
  func safeActions(for claim: Claim, on host: DeviceHost) throws -> [SafeAction]
  /// Describes the devices for `--safe-state`, as TOML tables that can be read without knowing the board. A service
  /// saves the text at its start, because the wiring file may change while it runs. Implement this and
  /// ``makeSafe(_:on:)`` only if a ``SafeAction`` cannot open the device, as with a GPIO line.
  static func safeTables(of devices: [Self]) -> String
  /// For `--safe-state`: makes the devices of ``safeTables(of:)`` safe, after the app has ended. Inputs are left out.
  static func makeSafe(_ devices: [Self], on host: DeviceHost) throws

  // MARK: Deploying

  /// What a hardened service must be given in order to open it.
  var needs: ServiceNeeds { get }
  /// Reports, for `sprocket doctor`, anything that would stop an app from using these devices. Given nil, it looks at
  /// all devices of the kind. It must not drive any output.
  static func examine(_ devices: [Self]?, _ examination: Examination)
}

// A kind writes only what it needs.
extension DeviceKind {
  public static var alternativeKeys: [String] { [] }
  public static var hasLevel: Bool { false }
  public static var isOptional: Bool { false }
  public func resources(on board: BoardDescription?) -> [Resource] { [] }
  public static func check(_ section: WiringSection<Self>) {}
  public static func impliedClaims(of devices: [Self], besides claims: [Claim]) -> [Claim] { [] }
  public static func start(_ devices: [Device<Self>], _ context: DriverContext) throws -> (any SharedHardware)? { nil }
  public func safeActions(for claim: Claim, on host: DeviceHost) throws -> [SafeAction] { [] }
  public static func safeTables(of devices: [Self]) -> String { "" }
  public static func makeSafe(_ devices: [Self], on host: DeviceHost) throws {}
  public static func examine(_ devices: [Self]?, _ examination: Examination) {}
}

/// What the devices of one kind share while an app runs, such as the thread of a bus.
public protocol SharedHardware: AnyObject {
  /// Puts what it holds in its safe state, and keeps it there.
  func makeSafe() throws
  /// Lets go of it all. It runs after every driver has stopped.
  func close()
}

extension Claim {
  /// A claim on a device of any kind.
  /// - Parameters:
  ///   - kind: Its kind.
  ///   - name: Its name in the wiring file.
  ///   - role: What the driver uses it as. If that is "input", a test or a world may set its level.
  ///   - detail: Anything that the kind needs to know of the driver.
  public init<Kind: DeviceKind>(_ kind: Kind.Type, _ name: String, role: String? = nil, detail: (any Sendable)? = nil) {
    self.init(section: Kind.section, name: name, role: role ?? Kind.noun, kind: kind)
    self.detail = detail
  }
}
