import Sprocket
import SprocketBoards

/// The unit, the udev rules and the groups that run an app with one wiring file.
struct ServiceFiles {
  static let flags: [Flag] = [
    Flag("--allow-control", help: "let 'sprocket monitor' send it events and change its frame"),
    Flag("--network", help: "let the service use the network"),
    Flag("--no-recorder", help: "do not run the flight recorder"),
    Flag("--realtime", help: "run its loop at real-time priority, with memory locked"),
  ]

  let name: String
  private let needs: DeviceNeeds
  private let usesNetwork: Bool
  private let isRealTime: Bool
  /// What the app is started with, besides its wiring file.
  let appFlags: [String]

  init(name: String, wiring: SourceFile, _ arguments: Arguments) throws {
    self.name = try Self.checked(name: name)
    needs = try DeviceNeeds(wiring)
    usesNetwork = arguments["--network"] != nil
    isRealTime = arguments["--realtime"] != nil
    appFlags =
      (arguments["--no-recorder"] == nil ? ["--flight-recorder"] : [])
      + ["--realtime", "--allow-control"].filter { arguments[$0] != nil }
  }

  /// The name becomes that of a package, a unit, a user and a folder, so it must suit them all.
  static func checked(name: String) throws -> String {
    let isPlain = name.allSatisfy { $0.isASCII && ($0.isLowercase || $0.isNumber || $0 == "-") }
    guard isPlain, name.first?.isLetter == true, (2...31).contains(name.count) else {
      throw Fault(
        .usage,
        "\(name.printable.quoted) cannot name a service; give --name 2 to 31 small letters, digits and '-', a letter first"
      )
    }
    return name
  }

  /// Each file's text, by its path within /etc or /usr/lib.
  var files: [(path: String, text: String)] {
    [
      ("systemd/system/\(name).service", unit),
      // Late, because a rule can match only the links that earlier ones have made.
      (
        "udev/rules.d/99-sprocket-\(name).rules",
        Template(PackageResources.app_rules).filled(["PORT": needs.udevMatches])
      ),
      ("sysusers.d/\(name).conf", Template(PackageResources.app_sysusers).filled([:])),
    ]
  }

  var unit: String {
    Template(PackageResources.app_service).filled([
      "NAME": [name],
      "MODULES": needs.moduleUnits, "GROUPS": needs.groups, "DEVICES": needs.classes.map { "\($0) rw" },
      "FAMILIES": [usesNetwork ? " AF_INET AF_INET6" : ""], "DENIED": usesNetwork ? [] : ["any"],
      "FLAGS": [appFlags.map { " " + $0 }.joined()],
      "RESTRICT_REALTIME": [isRealTime ? "no" : "yes"],
      "PRIORITY": isRealTime ? ["40"] : [], "MEMLOCK": isRealTime ? ["infinity"] : [],
      "SYSTEM_CALLS": [isRealTime ? " sched_setscheduler" : ""],
    ])
  }
}
