import SprocketBoards
import SprocketCore

/// The files of a new app.
struct PackageTemplate {
  enum Dependency {
    case folder(String)
    case git(url: String, branch: String)
  }

  let name: String
  private let dependency: Dependency
  /// The name of both the module and the app's type. The ending keeps it clear of Swift's names and of ours.
  private let type: String

  init(name: String, dependency: Dependency) throws {
    let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") }
    guard isPlain, name.first?.isLetter == true, name.count <= 64 else {
      throw Fault(
        .usage,
        "\(name.printable.quoted) cannot name a package; start with a letter, and use letters, digits, '-' and '_'")
    }
    self.name = name
    self.dependency = dependency
    type = name.split { $0 == "-" || $0 == "_" }.map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined() + "App"
    guard !["sprocket", identity.lowercased()].contains(name.lowercased()) else {
      throw Fault(.usage, "\(name.quoted) is taken by Sprocket; choose another name")
    }
  }

  var files: KeyValuePairs<String, String> {
    [
      "Package.swift": manifest, "Sources/\(type)/\(type).swift": app, "Tests/\(type)Tests/\(type)Tests.swift": test,
      "wiring.toml": wiring, ".gitignore": ".build/\n*.deb\n",
    ]
  }

  /// What SwiftPM calls the dependency: the last part of its location.
  private var identity: String {
    switch dependency {
    case .folder(let location), .git(let location, _):
      let last = location.split { $0 == "/" || $0 == ":" }.last ?? ""
      return String(last.hasSuffix(".git") ? last.dropLast(4) : last)
    }
  }

  private var manifest: String {
    let location =
      switch dependency {
      case .folder(let path): "path: \(path.debugDescription)"
      case .git(let url, let branch): "url: \(url.debugDescription), branch: \(branch.debugDescription)"
      }
    return """
      // swift-tools-version: 6.0
      import PackageDescription

      let package = Package(
        name: "\(name)",
        products: [.executable(name: "\(name)", targets: ["\(type)"])],
        dependencies: [.package(\(location))],
        targets: [
          .executableTarget(name: "\(type)", dependencies: [.product(name: "Sprocket", package: \(identity.debugDescription))]),
          .testTarget(
            name: "\(type)Tests",
            dependencies: ["\(type)", .product(name: "SprocketTesting", package: \(identity.debugDescription))]),
        ]
      )

      """
  }

  private var app: String {
    """
    import Sprocket

    /// A lamp that a button turns on for a while.
    @main struct \(type): App {
      /// The whole state. Codable, here and on Event, lets the app be recorded.
      struct Frame: Equatable, Codable {
        var lampOffAt: Instant?
      }

      /// Everything that can happen.
      enum Event: Codable {
        case button(Button.Event)
        case timeout
      }

      /// The [app] table of wiring.toml.
      struct Settings: Decodable {
        var timeout: Duration = .seconds(30)
      }

      var settings: Settings = Settings()
      var seed: Frame { Frame() }

      func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
        switch event {
        case .button(.pressed): frame.lampOffAt = context.now + settings.timeout
        case .timeout: frame.lampOffAt = nil
        default: break
        }
      }

      var wiring: some Wiring<Frame, Event> {
        Wire(Button("button"), event: Event.button)
        Wire(Output("lamp"), model: { $0.lampOffAt != nil })
        Wire(Deadline(), model: \\.lampOffAt, event: .timeout)
      }
    }

    """
  }

  private var test: String {
    """
    import SprocketTesting
    import Testing

    @testable import \(type)

    @Test func theLampGoesOutAfterItsTimeout() throws {
      let bench = try TestBench(\(type)(), board: "wiring.toml")
      bench.press("button", bouncing: 5)
      #expect(bench.isOn("lamp"))
      bench.advance(by: .seconds(5))
      #expect(!bench.isOn("lamp"))
    }

    """
  }

  private var wiring: String {
    """
    # `sprocket pinout --wiring wiring.toml` draws this, and the app's `--check --board wiring.toml` checks it.
    format = 1
    board = "auto"

    [pins.button]         # to ground
    pin = "GPIO17"
    active = "low"
    bias = "pull-up"
    debounce = "10ms"

    [pins.lamp]           # an LED and a resistor to ground
    pin = "GPIO27"
    safe = "off"

    [app]
    timeout = "5s"

    """
  }
}
