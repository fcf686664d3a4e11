import Sprocket
import SprocketJSON
import SprocketKinds

/// Takes the app in the current folder to a Debian package. What can be refused is refused before the long build.
struct Packaging {
  static let flags: [Flag] = [
    .board, BuildTarget.flag,
    Flag("--name", value: "NAME", help: "what to call the package and the service (the product's name)"),
    Flag("--version", value: "VERSION", help: "the package's version (0.DATE.TIME, which always rises)"),
  ]

  private let arguments: Arguments
  private let version: String
  private let wiring: (source: SourceFile, files: [String: [UInt8]])?

  init(_ arguments: Arguments) throws {
    guard Paths.status(of: "Package.swift") != nil else {
      throw Fault(.usage, "there is no Package.swift here; run this in the app's folder")
    }
    self.arguments = arguments
    version = try arguments["--version"].map(Self.checked(version:)) ?? Self.timeAsVersion
    wiring = arguments["--no-service"] == nil ? try Self.readWiring(at: arguments.wiringPathOrUsual) : nil
  }

  /// Returns the package's path.
  func make(product given: String?, for target: BuildTarget, in folder: String) throws -> String {
    let product = try given ?? Self.onlyProduct(target)
    let name = try ServiceFiles.checked(
      name: arguments["--name"] ?? product.lowercased().replacing("_", with: "-"), isService: wiring != nil)

    let program = try target.build(product)
    let service = try wiring.map { source, files in
      do {
        let flags = try ServiceFiles(name: name, needs: ServiceNeeds(), arguments).appFlags
        try target.program([program, "--check", "--board", source.path] + flags).run()
      } catch {
        throw Fault(.configuration, "\(source.path.printable): it does not fit \(product), so nothing was packaged")
      }
      let needs = try AppDescription(of: program, wiring: source.path, run: target.program).needs
      return (try ServiceFiles(name: name, needs: needs, arguments), files)
    }
    let path = try DebianPackage(name: name, version: version, maintainer: Self.maintainer, target: target)
      .make(program: program, service: service, in: folder)
    if (try? Subprocess(["apt-cache", "madison", name]).output())?.contains("Packages") == true {
      say("Debian has a package called \(name) too, and an upgrade could put that in its place. Use --name.")
    }
    return path
  }

  /// The wiring file, and by their names in the app's folder under /etc, it and the board description that it uses.
  private static func readWiring(at path: String) throws -> (source: SourceFile, files: [String: [UInt8]]) {
    let bytes = try SourceFile.bytes(at: path, faultKind: .configuration)
    let source = SourceFile(path: path, bytes: bytes)
    guard let description = try WiringFile(forTool: source, on: .none, skipsOtherKinds: true).checked().boardPath else {
      return (source, ["wiring.toml": bytes])
    }
    let parts = description.split(separator: "/", omittingEmptySubsequences: false).filter { $0 != "." }
    guard !parts.contains(""), !parts.contains(".."), parts != ["wiring.toml"], description == description.printable
    else {
      throw Fault(
        .configuration,
        "\(path.printable): \(description.printable) cannot go into the package; put it beside the wiring file")
    }
    let board = try SourceFile.bytes(at: "\(Paths.parent(of: path))/\(description)", faultKind: .configuration)
    return (source, ["wiring.toml": bytes, parts.joined(separator: "/"): board])
  }

  private static func onlyProduct(_ target: BuildTarget) throws -> String {
    let text = try target.tool(["swift", "package", "describe", "--type", "json"]).output()
    let description = try JSON(parsing: Array(text.utf8))
    let names = (description["products"]?.elements ?? []).filter { $0["type"]?["executable"] != nil }
      .compactMap { $0["name"]?.string }
    guard names.count == 1 else {
      throw Fault(.usage, names.isEmpty ? "this package has no executable" : "say which: \(names.alternatives)")
    }
    return names[0]
  }

  private static func checked(version: String) throws -> String {
    let isPlain = version.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".+~-".contains($0)) }
    guard isPlain, version.first?.isNumber == true, version.last != "-" else {
      throw Fault(.usage, "\(version.printable.quoted) is no Debian version; write one such as 1.2.0")
    }
    return version
  }

  private static var timeAsVersion: String {
    let digits = LocalTime(unixSeconds: LinuxClock().unixNanoseconds / 1_000_000_000).description.filter(\.isNumber)
    return "0.\(digits.prefix(8)).\(digits.dropFirst(8).prefix(6))"
  }

  /// Debian's own variables, or else this user.
  private static var maintainer: String {
    let user = ThisProcess.environment("USER") ?? "root"
    return
      "\(ThisProcess.environment("DEBFULLNAME") ?? user) <\(ThisProcess.environment("DEBEMAIL") ?? "\(user)@localhost")>"
  }
}
