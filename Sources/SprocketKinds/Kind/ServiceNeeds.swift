/// What a hardened service must be given in order to open some devices, in the terms of systemd and udev.
public struct ServiceNeeds: Hashable, Sendable, Codable {
  /// Classes for `DeviceAllow=`, such as "char-i2c".
  public var deviceClasses: Set<String> = []
  /// The groups that the service joins. They are made if they are missing.
  public var groups: Set<String> = []
  /// Kernel modules to load first. A class whose module loads after the start stays forbidden.
  public var modules: Set<String> = []
  /// By subsystem, the rest of each udev rule. Pass text from a wiring file through ``udevPattern(_:)``.
  public var udevRules: [String: Set<String>] = [:]
  /// Folders that the service writes to, such as "/sys/devices".
  public var writablePaths: Set<String> = []
  /// Families of sockets, such as "AF_CAN". With "AF_INET", the service may use the network.
  public var addressFamilies: Set<String> = []
  /// Secrets that systemd copies into `$CREDENTIALS_DIRECTORY`: by name, the file as the wiring file writes it. With no
  /// file, systemd looks for that name in `/etc/credstore`.
  public var credentials: [String: String] = [:]

  /// The end of a udev rule that has systemd look the service's classes up again, as it does when their policy is set.
  /// Otherwise a class whose driver loads after the start stays forbidden.
  package static let admission: String =
    #"ACTION=="add", RUN+="/bin/systemctl --runtime set-property @NAME@.service DevicePolicy=closed""#

  /// Needs nothing.
  public init() {}

  /// A udev pattern that matches some text. udev has no escape, so each byte that might be special matches any byte.
  public static func udevPattern(_ text: some StringProtocol) -> String {
    let characters = text.utf8.map { Character(Unicode.Scalar($0)) }
    return String(characters.map { $0.isASCII && ($0.isLetter || $0.isNumber || "/.:_-".contains($0)) ? $0 : "?" })
  }

  package mutating func add(_ other: ServiceNeeds) {
    deviceClasses.formUnion(other.deviceClasses)
    groups.formUnion(other.groups)
    modules.formUnion(other.modules)
    udevRules.merge(other.udevRules) { $0.union($1) }
    writablePaths.formUnion(other.writablePaths)
    addressFamilies.formUnion(other.addressFamilies)
    credentials.merge(other.credentials) { $1 }
  }
}

extension WiringFile {
  /// What its devices need. A file with `board = "auto"` may end up on any board, so it is read for each that it suits.
  package var needs: ServiceNeeds {
    let others = Boards.all.map { reread(on: Machine(compatible: $0.compatible, isLive: false)) }
    return ([self] + others.filter { !$0.report.hasErrors }).flatMap(\.plan.devices).reduce(into: ServiceNeeds()) {
      $0.add($1.needs)
    }
  }
}
