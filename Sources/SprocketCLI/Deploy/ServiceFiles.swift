import Sprocket
import SprocketKinds

/// The unit, the udev rules and the groups that run an app with one wiring file.
struct ServiceFiles {
  static let flags: [Flag] = [
    Flag("--allow-control", help: "let 'sprocket monitor' send it events and change its frame"),
    Flag("--network", help: "let the service use the network"),
    Flag("--no-recorder", help: "do not run the flight recorder"),
    Flag("--realtime", help: "run its loop at real-time priority, with memory locked"),
  ]

  let name: String
  private var needs: ServiceNeeds
  private let isRealTime: Bool
  /// What the app is started with, besides its wiring file.
  let appFlags: [String]

  init(name: String, needs: ServiceNeeds, _ arguments: Arguments) throws {
    self.name = try Self.checked(name: name)
    self.needs = try Self.checked(needs)
    if arguments["--network"] != nil { self.needs.addressFamilies.formUnion(["AF_INET", "AF_INET6"]) }
    isRealTime = arguments["--realtime"] != nil
    appFlags =
      (arguments["--no-recorder"] == nil ? ["--flight-recorder"] : [])
      + ["--realtime", "--allow-control"].filter { arguments[$0] != nil }
  }

  /// The name becomes that of a package, a unit, a user and a folder, so it must suit them all.
  static func checked(name: String, isService: Bool = true) throws -> String {
    let isPlain = name.allSatisfy { $0.isASCII && ($0.isLowercase || $0.isNumber || $0 == "-") }
    guard isPlain, name.first?.isLetter == true, (2...31).contains(name.count) else {
      throw Fault(
        .usage,
        "\(name.printable.quoted) cannot name a service; give --name 2 to 31 small letters, digits and '-', a letter first"
      )
    }
    guard !isService || !takenNames.contains(name) else {
      throw Fault(.usage, "\(name.quoted) is the name of a folder or a user of the system; give --name another")
    }
    return name
  }

  /// A service owns its folders under /run, /var/lib and /etc, and systemd empties the first at each stop.
  private static let takenNames: Set<String> = [
    "apt", "bin", "credentials", "daemon", "dbus", "default", "dialout", "dpkg", "gpio", "initramfs", "lock", "log",
    "misc", "mount", "network", "nobody", "pam", "private", "root", "screen", "security", "shm", "ssh",
    "sshd", "ssl", "sudo", "sys", "systemd", "tmpfiles", "udev", "user", "utmp",
  ]

  /// A kind may have put text from the wiring file in these, and it must not become a line or a word of its own.
  private static func checked(_ needs: ServiceNeeds) throws -> ServiceNeeds {
    let words = [needs.deviceClasses, needs.groups, needs.modules, needs.writablePaths, needs.addressFamilies].joined()
    let odd =
      (Array(words) + needs.udevRules.keys + needs.credentials.keys + needs.credentials.values.filter { !$0.isEmpty })
      .first { word in
        word.isEmpty || !word.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "/.:_-?*".contains($0)) }
      } ?? needs.udevRules.values.joined().first { $0 != $0.printable || $0.hasSuffix("\\") }
    if let odd {
      throw Fault(
        .configuration,
        "a device needs \(odd.printable.quoted), which cannot stand in a unit; in its table, use only letters, digits and /._-"
      )
    }
    return needs
  }

  /// The subsystems that have a rule.
  var subsystems: [String] { needs.udevRules.keys.sorted() }

  private var usesNetwork: Bool { !needs.addressFamilies.isDisjoint(with: ["AF_INET", "AF_INET6"]) }

  private var rules: [String] {
    subsystems.flatMap { name in needs.udevRules[name, default: []].sorted().map { "SUBSYSTEM==\"\(name)\", \($0)" } }
  }

  /// A relative path is taken from where the wiring file is installed.
  private var credentials: [String] {
    needs.credentials.sorted { $0.key < $1.key }.map { id, path in
      path.isEmpty ? id : "\(id):\(path.hasPrefix("/") ? "" : "/etc/\(name)/")\(path)"
    }
  }

  /// Each file's text, by its path within /etc or /usr/lib.
  var files: [(path: String, text: String)] {
    [
      ("systemd/system/\(name).service", unit),
      // Late, because a rule can match only the links that earlier ones have made.
      (
        "udev/rules.d/99-sprocket-\(name).rules",
        Template(PackageResources.app_rules).filled(["RULE": rules.map { $0.replacing("@NAME@", with: name) }])
      ),
      ("sysusers.d/\(name).conf", Template(PackageResources.app_sysusers).filled(["GROUP": needs.groups.sorted()])),
    ]
  }

  var unit: String {
    Template(PackageResources.app_service).filled([
      "NAME": [name], "CREDENTIAL": credentials, "CREDENTIAL_NAME": needs.credentials.keys.sorted(),
      "MODULES": needs.modules.sorted().map { "modprobe@\($0).service" }, "GROUPS": needs.groups.sorted(),
      "DEVICES": needs.deviceClasses.sorted().map { "\($0) rw" }, "PATHS": needs.writablePaths.sorted(),
      "FAMILIES": [needs.addressFamilies.sorted().map { " " + $0 }.joined()],
      "DENIED": usesNetwork ? [] : ["any"], "NETWORK": usesNetwork ? ["network.target"] : [],
      "FLAGS": [appFlags.map { " " + $0 }.joined()],
      "RESTRICT_REALTIME": [isRealTime ? "no" : "yes"],
      "PRIORITY": isRealTime ? ["40"] : [], "MEMLOCK": isRealTime ? ["infinity"] : [],
      "SYSTEM_CALLS": [isRealTime ? " sched_setscheduler" : ""],
    ])
  }
}
