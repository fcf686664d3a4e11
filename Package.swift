// swift-tools-version: 6.0
import PackageDescription

// SwiftPM rebuilds a module only when a direct dependency changes, but code from these is inlined into every module
// above them. So each of those, and each product, names them itself; otherwise a stale build can crash.
let seam: [String] = ["SprocketCore", "SprocketJSON", "SprocketLinux", "SprocketBoards", "SprocketKinds"]
let base: [String] = seam + ["SprocketDrivers"]

// The tool carries these inside it, so that it is one file.
let page: [String] = [
  "page.html", "page.css", "common.js", "view.js", "waves.js", "plots.js", "events.js", "moment.js", "controls.js",
  "main.js",
]
// Links to files at the top, because Swift 6.0 complains of a resource outside its target.
let deployment: [String] = [
  "debian13", "app.rules", "app.service", "app.sysusers", "postinst", "postrm", "prerm",
  "install", "LICENSE",
]

func above(_ modules: String...) -> [Target.Dependency] {
  (base + modules).map { .target(name: $0) }
}

let package = Package(
  name: "Sprocket",
  products: [
    .library(name: "Sprocket", targets: base + ["Sprocket"]),
    .library(name: "SprocketCore", targets: ["SprocketCore"]),
    .library(name: "SprocketKinds", targets: seam),
    .library(name: "SprocketDrivers", targets: base),
    .library(name: "SprocketModbus", targets: base + ["SprocketModbus"]),
    .library(name: "SprocketMQTT", targets: base + ["SprocketMQTT"]),
    .library(name: "SprocketParts", targets: base + ["SprocketParts"]),
    .library(name: "SprocketTesting", targets: base + ["SprocketTesting"]),
    .executable(name: "sprocket", targets: ["SprocketCLI"]),
  ],
  targets: [
    .target(name: "SprocketCore"),
    .target(name: "SprocketJSON"),
    .target(name: "SprocketLinux", dependencies: ["SprocketCore", "CCrashGuard", "CLinux", "CUdev"]),
    .target(
      name: "SprocketBoards", dependencies: ["SprocketCore", "SprocketJSON", "SprocketLinux", "CLinux", "CTOML"]),
    .target(
      name: "SprocketKinds",
      dependencies: ["SprocketCore", "SprocketJSON", "SprocketLinux", "SprocketBoards", "CCrashGuard"]),
    .target(
      name: "SprocketDrivers",
      dependencies: (seam + ["CCrashGuard", "CGPIO", "CLinux", "CSystemd", "CUdev"]).map { .target(name: $0) }),
    // Outside the package's own access level, so that the compiler holds them to public API.
    .target(name: "SprocketModbus", dependencies: above(), packageAccess: false),
    .target(name: "SprocketMQTT", dependencies: above("CMosquitto"), packageAccess: false),
    .target(name: "SprocketParts", dependencies: above(), packageAccess: false),
    .target(name: "SprocketSimulation", dependencies: above()),
    .target(name: "SprocketPanel", dependencies: above("SprocketSimulation")),
    .target(name: "SprocketRecording", dependencies: above()),
    .target(
      name: "Sprocket",
      dependencies: above("SprocketPanel", "SprocketRecording", "SprocketSimulation")
    ),
    .target(name: "SprocketTesting", dependencies: above("SprocketRecording", "SprocketSimulation")),
    .executableTarget(
      name: "SprocketCLI",
      dependencies: above(
        "CLinux", "CMicrohttpd", "Sprocket", "SprocketModbus", "SprocketMQTT", "SprocketParts", "SprocketRecording"),
      resources: (deployment.map { "Deploy/Files/\($0)" } + page.map { "Monitor/Page/\($0)" }).map { .embedInCode($0) }),

    .target(name: "CCrashGuard", dependencies: ["CGPIO"], path: "CShims/CCrashGuard"),
    .target(name: "CGPIO", path: "CShims/CGPIO", linkerSettings: [.linkedLibrary("gpiod")]),
    .target(name: "CLinux", path: "CShims/CLinux"),
    .target(name: "CTOML", path: "CShims/CTOML"),
    .systemLibrary(name: "CMicrohttpd", path: "CShims/CMicrohttpd"),
    .systemLibrary(name: "CMosquitto", path: "CShims/CMosquitto"),
    .systemLibrary(name: "CSystemd", path: "CShims/CSystemd"),
    .systemLibrary(name: "CUdev", path: "CShims/CUdev"),

    // Each example is a product of its own name here, but not in a package that depends on this one, whose app may well
    // have the same.
    .executableTarget(name: "counter", dependencies: above("Sprocket"), path: "Sources/Examples/Counter"),
    .executableTarget(
      name: "cooler", dependencies: above("Sprocket", "SprocketMQTT", "SprocketParts"), path: "Sources/Examples/Cooler"),
    .executableTarget(
      name: "greenhouse", dependencies: above("Sprocket", "SprocketModbus", "SprocketMQTT", "SprocketParts"),
      path: "Sources/Examples/Greenhouse"),
    .executableTarget(name: "gps", dependencies: above("Sprocket"), path: "Sources/Examples/GPS"),
    .executableTarget(name: "pump", dependencies: above("Sprocket", "SprocketModbus"), path: "Sources/Examples/Pump"),
    .executableTarget(name: "levels", dependencies: above("Sprocket"), path: "Sources/Examples/Levels"),
    .executableTarget(name: "marquee", dependencies: above("Sprocket"), path: "Sources/Examples/Marquee"),
    .executableTarget(
      name: "workloads", dependencies: above("Sprocket", "SprocketModbus", "SprocketMQTT", "SprocketParts"),
      path: "Sources/Benchmarks/Workloads"),

    .testTarget(
      name: "SprocketTests",
      dependencies: above(
        "Sprocket", "SprocketModbus", "SprocketMQTT", "SprocketPanel", "SprocketParts", "SprocketRecording",
        "SprocketSimulation",
        "SprocketTesting")),
    .testTarget(
      name: "ExampleTests",
      dependencies: above(
        "cooler", "counter", "gps", "greenhouse", "marquee", "pump", "SprocketModbus", "SprocketMQTT", "SprocketParts",
        "SprocketTesting")),
    .executableTarget(name: "ChangedCounter", dependencies: above("Sprocket"), path: "Tests/ChangedCounter"),
    .executableTarget(name: "ModbusRig", dependencies: above("Sprocket", "SprocketModbus"), path: "Tests/ModbusRig"),
    .executableTarget(name: "MQTTRig", dependencies: above("Sprocket", "SprocketMQTT"), path: "Tests/MQTTRig"),
    .executableTarget(name: "BusRig", dependencies: above("Sprocket", "SprocketParts"), path: "Tests/BusRig"),
    .executableTarget(name: "TestRig", dependencies: above("Sprocket"), path: "Tests/TestRig"),
  ],
  cxxLanguageStandard: .cxx17
)
